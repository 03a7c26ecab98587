import type { Syntax } from '../syntax/tree.ts';
import type { Claim } from './claims.ts';

/** An assertion that can fail its test. */
export interface Check extends Claim {
  line: number;
  /** How many conditions must hold for it to run. */
  conditions: number;
  /** The literal values that the test has used by then, which tell one scenario from another. */
  setup: string[];
  /** It comes from one row of a table. */
  inTable: boolean;
  /** It is part of a hand-made "this must throw". */
  aboutError: boolean;
}

export interface Mark {
  kind: 'skipped' | 'expected to fail' | 'focused' | 'deselected by the test command';
  /** Empty where it always applies. */
  condition: string;
  line: number;
}

/** What one run through a test's body met. */
export interface Trace {
  checks: Check[];
  marks: Mark[];
  /** Calls and assignments that assert nothing. */
  steps: Syntax[];
}

export interface TestCase {
  /** Enclosing suites or classes, then its own name. */
  titles: string[];
  line: number;
  checks: Check[];
  marks: Mark[];
}

export function emptyTrace(): Trace {
  return { checks: [], marks: [], steps: [] };
}
