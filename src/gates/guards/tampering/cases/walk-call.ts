import { Bindings, CONTEXT } from '../syntax/bindings.ts';
import { chain, entry, node, NOTHING, part, positional, print, truth, type Syntax } from '../syntax/tree.ts';
import { claim } from './claims.ts';
import { claimsOfCall } from './matchers.ts';
import { emptyTrace } from './model.ts';
import { addChecks, addSkip, within, type Place } from './place.ts';
import { rowsOf } from './tables.ts';

type Walk = (syntax: Syntax, place: Place) => unknown;

const DEEPEST_HELPER = 4;
const SKIPS =
  /^(pytest\.(skip|xfail|importorskip|exit)|self\.skipTest|(\$context|this)\.(skip|todo)|pending)$/;
const ASSERTING_NAME = /^_?(assert|expect|verify|check|ensure|should)./;
/** A test may well be over before these call back, if they ever do. */
const MAY_NOT_CALL = /^(catch|setTimeout|setImmediate|setInterval|nextTick)$/;

export function walkCall(written: Syntax, place: Place, walk: Walk): void {
  if (written.kind === 'call' && place.declare?.(written, place) === true) return;
  const call = place.bindings.resolve(written);
  const names = chain(call);
  const name = names.join('.');
  const helper = written.kind === 'call' ? functionOf(part(written, 0), place) : undefined;

  if (helper !== undefined) return follow(helper, call, { ...place, line: place.line ?? written.line }, walk);
  if (written.kind === 'call' && SKIPS.test(name)) return skip(name, call, place);
  // A variable that holds a request is not that request's assertions over again.
  const claims = chain(written).length > 1 || written.kind === 'call' ? claimsOfCall(call) : [];
  if (claims.length > 0) return addChecks(claims, written.line, place);
  if (written.kind === 'member') return void walk(part(written, 0), { ...place, isValue: true });
  if (/^((pytest|self|assert|expect)\.)?fail$/.test(name))
    return addChecks([claim(NOTHING, 'runs')], written.line, { ...place, aboutError: true });
  if (isUnseenHelper(names, place))
    return addChecks(
      [claim(node('list', '', call.parts.slice(1)), 'helper', node('name', name))],
      written.line,
      place,
    );

  if (place.isValue !== true && names[0] !== 'expect' && !/^(print|console\..*)$/.test(name))
    place.trace.steps.push(call);
  const method = names.at(-1) ?? '';
  const swallows = method === 'catch' && !/throw|done|reject/.test(print(part(written, 1)));
  walk(part(written, 0), {
    ...place,
    isValue: true,
    trace: swallows ? { ...emptyTrace(), steps: place.trace.steps } : place.trace,
  });
  for (const argument of written.parts.slice(1)) {
    const callback = functionOf(argument, place);
    if (callback === undefined) walk(argument, { ...place, isValue: true });
    else if (/^(forEach|map)$/.test(method)) {
      for (const each of rowsOf(part(part(call, 0), 0), place))
        follow(callback, node('call', '', [NOTHING, each.row]), each.place, walk);
    } else follow(callback, NOTHING, MAY_NOT_CALL.test(method) ? within(place, method) : place, walk);
  }
}

export function functionOf(syntax: Syntax, { bindings }: Place): Syntax | undefined {
  if (syntax.kind === 'function') return syntax;
  const names = chain(syntax);
  if (syntax.kind === 'call' || names.length > 2) return undefined;
  const found = bindings.get(names.join('.'));
  return found?.kind === 'function' ? found : undefined;
}

/** Walks a function's body as if it stood where it is called. */
export function follow(helper: Syntax, call: Syntax, place: Place, walk: Walk): void {
  if (
    place.callers.includes(helper) ||
    (helper.text !== '' && place.callers.filter(({ text }) => text !== '').length >= DEEPEST_HELPER)
  )
    return;
  const bindings = new Bindings(place.bindings);
  const values = positional(call);
  part(helper, 0)
    .parts.filter(({ text }) => text !== 'self' && text !== 'cls')
    .forEach((parameter, index) => {
      const value = entry(call, parameter.text) ?? values[index];
      if (parameter.kind === 'pair') bindings.set(parameter.text, value ?? part(parameter, 0));
      else bindings.bind(parameter, value ?? NOTHING);
    });
  const body = part(helper, 1);
  walk(body, { ...place, bindings, body, isValue: false, callers: [...place.callers, helper] });
}

function skip(name: string, call: Syntax, place: Place): void {
  const [first = NOTHING] = positional(call);
  const takesCondition =
    name.endsWith('importorskip') ||
    (name.startsWith(CONTEXT.text) && first !== NOTHING && first.kind !== 'string');
  if (takesCondition && truth(first) === false) return;
  addSkip(
    name.endsWith('xfail') ? 'expected to fail' : 'skipped',
    call.line,
    takesCondition && print(first) !== 'true' ? within(place, print(first)) : place,
  );
}

function isUnseenHelper(names: string[], place: Place): boolean {
  const [root = '', name = ''] = [names[0], names.at(-1)];
  const isOurs =
    place.unseenHelpers.has(root) ||
    (root === 'self' && names.length === 2) ||
    /^_?(assert|expect)[A-Z_]/.test(name);
  return isOurs && ASSERTING_NAME.test(name);
}
