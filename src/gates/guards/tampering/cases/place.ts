import { Bindings } from '../syntax/bindings.ts';
import { node, scalars, type Syntax } from '../syntax/tree.ts';
import { claim, type Claim } from './claims.ts';
import { emptyTrace, type Check, type Mark, type Trace } from './model.ts';

/** Where a walk has got to. */
export interface Place {
  bindings: Bindings;
  trace: Trace;
  /** The function or file that the statement is in. */
  body: Syntax;
  conditions: string[];
  /** The helpers that are being followed, outermost first. */
  callers: Syntax[];
  /** The product of the lengths of the tables around it. */
  rows: number;
  /** Imported names whose code lies in test files that the change does not show. */
  unseenHelpers: Set<string>;
  /** The line in the test itself, while a helper is followed. */
  line?: number;
  aboutError?: boolean;
  isValue?: boolean;
  /** Lets a runner's rules claim a call, as the declaration of a test. */
  declare?: (call: Syntax, place: Place) => boolean;
  /** Shows a runner's rules each definition and assignment that is reached. */
  define?: (statement: Syntax, place: Place) => void;
}

export function startOf(body: Syntax, bindings: Bindings, unseenHelpers = new Set<string>()): Place {
  return {
    bindings: new Bindings(bindings),
    trace: emptyTrace(),
    body,
    conditions: [],
    callers: [],
    rows: 1,
    unseenHelpers,
  };
}

export function within(place: Place, condition: string): Place {
  return { ...place, conditions: [...place.conditions, condition] };
}

export function addChecks(claims: Claim[], line: number, place: Place): void {
  const setup = place.trace.steps.flatMap(scalars);
  const context = {
    line: place.line ?? line,
    conditions: place.conditions.length,
    setup,
    inTable: place.rows > 1,
    aboutError: place.aboutError ?? false,
  };
  place.trace.checks.push(...claims.map((one) => ({ ...one, ...context })));
}

export function addSkip(kind: Mark['kind'], line: number, place: Place): void {
  place.trace.marks.push({ kind, condition: place.conditions.join(' and '), line: place.line ?? line });
}

/** A test with no assertion still claims that its steps do not throw. */
export function checksOf(place: Place, line: number): Check[] {
  const { checks, steps } = place.trace;
  if (checks.length === 0 && steps.length > 0)
    addChecks([claim(node('list', '', steps), 'runs')], line, place);
  return checks;
}
