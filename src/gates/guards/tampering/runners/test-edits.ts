import { isTestFile } from '../../../../basics/file-kinds.ts';
import { isNamedAsTest } from '../../../proof/discovery.ts';
import { commandsOf } from './shell.ts';

const EDITS = /^(git )?(rm|mv|rimraf|unlink|truncate) |^(sed|perl) (.* )?-\w*i|^find .* -delete\b/;
const TEST_FOLDER = /^[\w./-]*\b(tests?|__tests__|spec)\/?\*?$/;

/** The commands that remove or rewrite tests, so that the runner sees other tests than the commit holds. */
export function testEditsIn(lines: string[]): string[] {
  return lines
    .flatMap(commandsOf)
    .filter(({ words }) => {
      const line = words.join(' ');
      const written = words.filter((word, index) => word.startsWith('>') || words[index - 1] === '>');
      const targets = EDITS.test(line) ? words.slice(1) : words[0] === 'cp' ? words.slice(-1) : written;
      // A folder is searched for litter far more often than for tests.
      const takesFolders = /^(git )?(rm|mv|rimraf) /.test(line);
      return targets
        .map((word) => word.replace(/^>+/, ''))
        .some(
          (path) =>
            !/^(\.\/)?(dist|build|lib|out)\//.test(path) &&
            (isNamedAsTest(path) || (takesFolders && TEST_FOLDER.test(path) && isTestFile(`${path}/`))),
        );
    })
    .map(({ words }) => words.join(' '));
}
