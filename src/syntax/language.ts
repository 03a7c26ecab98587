import type { Mark, Reading } from '../ports/syntax.ts';

/** A plain copy of tree-sitter's node, without comments. Each question to the original crosses into WebAssembly. */
export interface Node {
  type: string;
  text: string;
  /** What its parent calls it. */
  role: string | null;
  /** False for punctuation and keywords. */
  isNamed: boolean;
  start: number;
  end: number;
  line: number;
  endLine: number;
  parent: Node | null;
  parts: Node[];
  /** The comment just above it. */
  comment: string;
}

/** A test, a suite of tests, or a function beside them. */
export interface Declaration {
  kind: 'test' | 'suite' | 'helper';
  title: string;
  body: Node;
  /** What stands before its body: decorators, attributes, or a call's modifiers and options. */
  header: Node[];
}

/** An assertion as it is written: the matcher's name, then the tokens of what it is given. */
export interface Written {
  name: string;
  operands: string[][];
  /** Tokens of a statement that is part of it, as in Go's `if got := f(); got != 1`. */
  setup?: string[];
}

/** All that is particular to one language. */
export interface Language {
  name: string;
  /** For each of tree-sitter's grammars, the files that it parses. */
  grammars: Record<string, RegExp>;

  declarationOf(node: Node): Declaration | null;
  /** Each is tried on the tokens of a header, and on those of each statement in a test, without spaces. */
  marks: [pattern: RegExp, kind: Mark['kind'], when?: 'on a condition'][];
  /** Absent, or undefined for a node, an assertion is a call with the name of one. */
  assertionOf?(node: Node): Written | null | undefined;
  /** The nodes of a source file that are only there for its tests. */
  inlineTests?: (root: Node) => Node[][];
  settingsOf?(root: Node): Reading['settings'];

  not(condition: string): string;
  /** What stands where a statement is dropped. */
  noStatement: string;
  /** Absent, it is a node of the type `expression_statement`. */
  isStatement?(node: Node): boolean;
  /** Whether a function returns this expression with no `return`. */
  isResult?(node: Node): boolean;
  /** Code for another value than the expression's, of its type. Null when that cannot be written. */
  otherValue(code: string, declared: string, path: string): string | null;
}

/** For a language that declares what a function returns, and spells these as C does. */
export function otherOfType(code: string, declared: string): string | null {
  if (/^(bool|boolean)$/i.test(declared)) return `!(${code})`;
  if (/^string$/i.test(declared)) return `(${code}) + "x"`;
  return /^(u?int\d*|integer|long|float\d*|double|decimal)$/i.test(declared) ? `(${code}) + 1` : null;
}

export function bang(condition: string): string {
  return `!(${condition})`;
}
