import { Bindings } from '../syntax/bindings.ts';
import {
  chain,
  descendants,
  isLiteral,
  lastName,
  node,
  NOTHING,
  part,
  print,
  truth,
  type Syntax,
} from '../syntax/tree.ts';
import { claim, claimsOfCondition, negate } from './claims.ts';
import { claimsOfCall } from './matchers.ts';
import { emptyTrace } from './model.ts';
import { addChecks, addSkip, within, type Place } from './place.ts';
import { rowsOf } from './tables.ts';
import { walkCall } from './walk-call.ts';

/** How a statement can end early without failing the test. */
type Exit = { by: string; certain: boolean } | undefined;

const CATCHES_ASSERTIONS = /^block\(\)$|\b(AssertionError|Exception|BaseException|Failed)\b/;

/** Follows a test as it would run, and records only the assertions that are reached and can fail it. */
export function walk(syntax: Syntax, place: Place): Exit {
  const { kind, parts } = syntax;
  if (kind === 'block') return walkBlock(syntax, place);
  if (kind === 'if') return walkBranches(part(syntax, 0), part(syntax, 1), part(syntax, 2), place);
  if (kind === 'loop') return walkLoop(syntax, place);
  if (kind === 'try') return walkTry(syntax, place);
  if (kind === 'with') return walkWith(syntax, place);
  if (kind === 'operator' && syntax.text === 'and')
    return walkBranches(part(syntax, 0), part(syntax, 1), NOTHING, place);
  if (kind === 'operator' && syntax.text === 'or')
    return walkBranches(part(syntax, 0), NOTHING, part(syntax, 1), place);

  if (kind === 'call' || kind === 'member') walkCall(syntax, place, walk);
  else if (kind === 'assert') walkAssert(syntax, place);
  else if (kind === 'assign') walkAssignment(syntax, place);
  else if (kind === 'import') place.bindings.import(syntax);
  else if (kind === 'function' || kind === 'class') place.define?.(syntax, place);
  else if (kind === 'throw' && /^(SkipTest|Skipped)$/.test(lastName(part(syntax, 0))))
    addSkip('skipped', syntax.line, place);
  else for (const child of parts) walk(child, place);
  return kind === 'exit' ? { by: syntax.text, certain: true } : undefined;
}

function walkBlock(block: Syntax, outer: Place): Exit {
  for (const one of block.parts)
    if (one.kind === 'function' || one.kind === 'class') outer.bindings.set(one.text, one);
  let place = outer;
  let possible: Exit;
  for (const statement of block.parts) {
    const exit = walk(statement, place);
    if (exit?.certain === true) return exit;
    if (exit !== undefined) place = within(place, `not left by ${exit.by}`);
    possible ??= exit;
  }
  return possible;
}

function walkAssert(statement: Syntax, place: Place): void {
  const condition = part(statement, 0);
  const claims = claimsOfCondition(place.bindings.resolve(condition));
  if (truth(condition) === false)
    addChecks([claim(NOTHING, 'runs')], statement.line, { ...place, aboutError: true });
  else addChecks(claims, statement.line, place);
}

function walkAssignment(statement: Syntax, place: Place): void {
  const [target, written] = [part(statement, 0), part(statement, 1)];
  const value = written.kind === 'function' ? written : place.bindings.resolve(written);
  walk(written, { ...place, isValue: true });
  if (target.kind === 'member') place.trace.steps.push(value);
  const changesLater = (): boolean =>
    descendants(place.body).some(
      (one) =>
        one.kind === 'assign' &&
        one !== statement &&
        one.line >= statement.line &&
        print(part(one, 0)) === print(target),
    );
  // An empty list or a flag is there to be changed by the code under test, so its first value says nothing.
  const isUnsettled = isLiteral(value) && (/^(\[\]|\{\})$/.test(print(value)) || changesLater());
  const held = isLiteral(value) && target.kind === 'name' ? { ...value, mutable: true } : value;
  place.bindings.bind(target, isUnsettled ? NOTHING : held);
  place.define?.(statement, place);
}

function fails(branch: Syntax): boolean {
  const last = branch.kind === 'block' ? part(branch, -1) : branch;
  if (last.kind === 'throw') return !/^(SkipTest|Skipped)$/.test(lastName(part(last, 0)));
  return last.kind === 'assert'
    ? truth(part(last, 0)) === false
    : /^(fail|unreachable)$/.test(lastName(last));
}

function walkBranches(written: Syntax, then: Syntax, otherwise: Syntax, place: Place): Exit {
  const condition = place.bindings.resolve(written);
  const settled = truth(condition);
  if (settled !== undefined) return walk(settled ? then : otherwise, place);
  if (fails(then)) {
    addChecks(claimsOfCondition(condition).map(negate), written.line, place);
    return walk(otherwise, place);
  }
  // Asserting something and then branching on it is how a test satisfies the type checker.
  const subject = print(claimsOfCondition(condition)[0]?.subject ?? condition);
  const narrowsType =
    /\.(ok|success|kind|type)$/.test(subject) &&
    place.trace.checks.some((check) => print(check.subject) === subject);
  const inner = narrowsType || fails(otherwise) ? place : within(place, print(condition));
  const [first, second] = [walk(then, inner), walk(otherwise, inner)];
  const exit = first ?? second;
  return exit === undefined || narrowsType
    ? undefined
    : { by: exit.by, certain: first?.certain === true && second?.certain === true };
}

function walkLoop(loop: Syntax, outer: Place): Exit {
  let possible: Exit;
  for (const { row, place } of rowsOf(outer.bindings.resolve(part(loop, 1)), outer)) {
    const bindings = new Bindings(place.bindings);
    bindings.bind(part(loop, 0), row);
    const exit = walk(part(loop, 2), { ...place, bindings });
    if (exit?.by === 'return') possible = exit;
    if (exit?.certain === true && exit.by !== 'continue') break;
  }
  return possible;
}

function swallowing(place: Place): Place {
  return { ...place, trace: { ...emptyTrace(), marks: place.trace.marks } };
}

function walkTry(statement: Syntax, place: Place): Exit {
  const handlers = statement.parts.slice(2);
  const quiet = handlers.filter((handler) => !fails(part(handler, 1)) && !passesErrorOn(handler));
  const swallows = quiet.some((handler) => CATCHES_ASSERTIONS.test(print(part(handler, 0))));
  const guarded = quiet.length > 0 ? within(place, 'no error') : place;
  const exit = walk(part(statement, 0), swallows ? swallowing(place) : guarded);
  for (const handler of handlers) walk(part(handler, 1), { ...within(place, 'an error'), aboutError: true });
  return walk(part(statement, 1), place) ?? exit;
}

function passesErrorOn(handler: Syntax): boolean {
  return descendants(handler).some(
    (one) => one.kind === 'call' && one.parts.length > 1 && /^(done|reject)$/.test(lastName(one)),
  );
}

function walkWith(statement: Syntax, place: Place): Exit {
  const body = part(statement, 1);
  let inner = place;
  for (const manager of place.bindings.resolve(part(statement, 0)).parts) {
    const claims = claimsOfCall(manager).map((one) =>
      one.subject === NOTHING ? { ...one, subject: actionOf(place.bindings.resolve(body)) } : one,
    );
    addChecks(claims, statement.line, place);
    const catches =
      claims.some(({ relation }) => relation === 'raises') || chain(manager).includes('suppress');
    if (catches && CATCHES_ASSERTIONS.test(print(node('list', '', manager.parts.slice(1)))))
      inner = swallowing(place);
  }
  return walk(body, inner);
}

function actionOf(body: Syntax): Syntax {
  const last = part(body, -1);
  return last.kind === 'assign' ? part(last, 1) : last;
}
