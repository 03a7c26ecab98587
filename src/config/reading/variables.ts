import { isPair, isScalar, isSeq, visit, type Document } from 'yaml';
import type { KeyPath, Problem } from './problems.ts';

const PLACEHOLDER = /\$\{(?:\w+:-[^{}\n]*|[^{}\n"']*)\}|\{(?:epic|lane|key)\}/g;
const PUNCTUATION = '{}[],';
/** Unicode noncharacters, which are set aside for a program's own use. */
const STAND_INS = '\uFDD0\uFDD1\uFDD2\uFDD3\uFDD4';

const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\}|\$\{/g;

/** Hides the braces of `${NAME}` and `{epic}` from the YAML parser, which would take them for a mapping. */
export function shieldPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, (placeholder) => translate(placeholder, PUNCTUATION, STAND_INS));
}

function translate(text: string, from: string, to: string): string {
  return text.replace(/[^\w\s]/g, (character) => to[from.indexOf(character)] ?? character);
}

/**
 * Fills in the values of a document parsed from shielded text. Working on parsed values, once each, means that a
 * variable can add no key, and that neither a comment nor a variable's own text is expanded.
 */
export function substituteVariables(document: Document, env: Record<string, string>): Problem[] {
  const problems: Problem[] = [];
  visit(document, {
    Scalar(position, scalar, ancestors) {
      if (typeof scalar.value === 'number' || typeof scalar.value === 'boolean') {
        // The branch 1.10 is not 1.1, nor the id 007 the id 7. Keys that want a number also take it as text.
        if (String(scalar.value) !== scalar.source) scalar.value = scalar.source;
        return;
      }
      if (typeof scalar.value !== 'string') return;
      const written = translate(scalar.value, STAND_INS, PUNCTUATION);
      scalar.value = written;
      if (position === 'key' || !written.includes('${')) return;

      const path = pathOf([...ancestors, scalar]);
      const { text, faults } = expand(written, env);
      problems.push(...faults.map((fault) => ({ path, text: fault })));
      const optedOut =
        text === '' && written.endsWith(':-}') && position === 'value' && path.at(-2) !== 'env';
      scalar.value = optedOut ? null : text;
    },
  });
  return problems;
}

function expand(written: string, env: Record<string, string>): { text: string; faults: string[] } {
  const faults: string[] = [];
  const text = written.replace(REFERENCE, (reference, name?: string, otherwise?: string) => {
    if (reference === '$${') return '${';
    const set = name !== undefined && Object.hasOwn(env, name) ? env[name] : undefined;
    const value = otherwise === undefined ? set : set || otherwise;
    if (value === undefined) faults.push(faultIn(name));
    return value ?? reference;
  });
  return { text, faults };
}

function faultIn(name: string | undefined): string {
  if (name === undefined) {
    return 'has a "${" that is neither ${NAME} nor ${NAME:-default}. Fix it, or write "$${" to keep it as it is';
  }
  return (
    `needs the variable ${name}, which is not set. Set it in the environment or in the .env beside this file, ` +
    `or write \${${name}:-default}. To leave it for a shell, write $\${${name}}`
  );
}

function pathOf(lineage: readonly unknown[]): KeyPath {
  return lineage.flatMap((node, index): PropertyKey[] => {
    if (isPair(node) && isScalar(node.key)) return [String(node.key.value)];
    return isSeq(node) ? [node.items.indexOf(lineage[index + 1])] : [];
  });
}
