export interface SimpleCommand {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
}

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(?:[^]*?\n)??[ \t]*\2(?=\n|$)/g;
const TOKEN =
  /#[^\n]*|(?<redirect>(?:\d*|&)>>?[|&]?|\d*<+&?)|(?<separator>[;&|()`\n])|(?<word>(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^\s;&|()<>`'"\\])+)/g;
const QUOTED = /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g;

/**
 * Splits a shell line far enough to tell a command from text that only mentions one. It expands nothing: a path hidden
 * in a variable gets past the hook, and the guards catch the edit later.
 */
export function simpleCommands(line: string): SimpleCommand[] {
  let current: SimpleCommand = { words: [], writes: [] };
  const commands = [current];
  let redirect: string | undefined;
  for (const { groups = {} } of line.replace(HERE_DOCUMENT, '$3').replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (groups.separator) commands.push((current = { words: [], writes: [] }));
    if (groups.word !== undefined) {
      const word = groups.word.replace(QUOTED, '$1$2$3');
      if (redirect === undefined) current.words.push(word);
      else if (redirect.includes('>') && !redirect.endsWith('&')) current.writes.push(word);
    }
    redirect = groups.redirect;
  }
  return commands;
}
