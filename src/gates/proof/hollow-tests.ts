import type { Assertion } from '../../ports/syntax.ts';
import { codeOf, type Grounds } from './grounds.ts';
import { isRed, type RedRun } from './red-run.ts';
import type { WrittenTest } from './test-edits.ts';

/** How each language says that a name does not exist. */
const NEW_NAME =
  /(Import|ModuleNotFound|Name|Attribute|Reference|NoMethod)Error|is not (a function|a constructor|defined|callable)|Cannot find (module|package)|Failed to (load url|resolve import)|does not provide an export|unknown field|undefined(:| method| function| \()|cannot find (symbol|function|value|type)|unresolved import|no method named/;
const HARMLESS = /^(test|it|t|require|import|async|func|function|print\w*|log|(Error|Fatal)f?|if|for|while)$/;

/** Whether the new tests are red only because a name is new, and assert nothing that could fail with it. */
export function showsOnlyNewNames(grounds: Grounds, { run, tests }: RedRun): boolean {
  const { touched, before, files } = grounds.edits;
  const own = touched.filter(({ isHelper }) => !isHelper);
  const hasUnreadFile = files.some((file) => file.change.after !== null && !file.after);
  if (own.length === 0 || hasUnreadFile || own.some((test) => mayCheck(test, grounds))) return false;

  const old = new Set(before.flatMap(({ assertions }) => assertions).map(({ text }) => text));
  const hasClaims = own.some(({ assertions }) => assertions.some(({ text }) => !old.has(text)));
  const red = tests.filter(isRed);
  if (red.length === 0) return hasClaims || NEW_NAME.test(run.output);
  // With no assertion, a test may fairly show that a crash is gone, or that some types now fit.
  return red.every(({ before: result, why }) => {
    if (result === 'failed') return hasClaims;
    return result === 'errored' ? NEW_NAME.test(why) : hasClaims || NEW_NAME.test(`${why}\n${run.output}`);
  });
}

function isHollow({ claim, subjects }: Assertion): boolean {
  if (claim === 'exists') return !subjects.some((subject) => subject.includes('('));
  return claim === 'nothing' || claim === 'setup';
}

/** A call to anything but the changed code may be to a helper that asserts. */
function mayCheck({ assertions, mayAssert, calls }: WrittenTest, { changes, edits }: Grounds): boolean {
  if (mayAssert || !assertions.every(isHollow)) return true;
  const code = changes.map(({ path, after }) => {
    const file = edits.files.find(({ change }) => change.path === path);
    return file ? file.isInline && codeOf(file, 'after') : after;
  });
  const known = new Set(
    [...code, ...assertions.map(({ text }) => text)].join(' ').match(/[\p{L}\p{N}_$]+/gu),
  );
  return calls.some((name) => !known.has(name) && !HARMLESS.test(name));
}
