/** One simple command of a shell script. */
export interface Command {
  words: string[];
  /** Its failure would not fail the script, or it may never start. */
  ignored: boolean;
}

const TOKEN = /#.*|\d?>&\d|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;|&()"'\\])+/g;
const JOINT = /^(&&|\|\||[;|&\n])$/;
const KEYWORD = /^([(){}]|then|do|else|fi|done|exec|time|export)$/;

/** Reads as much of the shell's grammar as decides whether a command's failure counts. */
export function commandsOf(script: string): Command[] {
  const tokens =
    expandVariables(script.replace(/\\?\r?\n/g, (end) => (end.startsWith('\\') ? ' ' : '\n'))).match(TOKEN) ??
    [];
  const steps: { words: string[]; joint: string }[] = [];
  let words: string[] = [];
  let depth = 0;
  let hasLeft = false;
  for (const token of [...tokens.filter((one) => !one.startsWith('#')), '\n']) {
    if (JOINT.test(token)) {
      const isGuarded = depth > 0 || /^(&&|\|\|)$/.test(steps.at(-1)?.joint ?? '');
      if (words.length > 0 && !hasLeft) steps.push({ words, joint: token });
      hasLeft ||= words[0] === 'exit' && !isGuarded;
      words = [];
    } else if (words.length === 0 && /^(if|case|fi|esac)$/.test(token)) {
      depth += /^(if|case)$/.test(token) ? 1 : -1;
    } else if (!KEYWORD.test(token) || (words.length > 0 && /\w/.test(token))) {
      words.push(token.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2'));
    }
  }

  let stopsOnError = /^#!.* -\w*e/.test(script);
  return steps.map((step, index) => {
    const line = step.words.join(' ');
    if (/^set .*([-+]\w*e\w*\b|errexit)/.test(line.replace('pipefail', ''))) stopsOnError = !/ \+/.test(line);
    const rest = steps.slice(index);
    const end = rest.findIndex(
      ({ joint }) => joint !== '&&' && (joint !== '|' || !script.includes('pipefail')),
    );
    const next = rest.slice(end + 1).map((one) => one.words.join(' '));
    const isPassedOn =
      /\$\?/.test(next[0] ?? '') ||
      (rest[end]?.joint === '||' &&
        next.slice(0, 2).some((one) => /^(false|exit( [1-9$].*)?|\w+=[1-9])$/.test(one)));
    const ending = rest[end]?.joint ?? '\n';
    const isDropped =
      /[|&]/.test(ending) ||
      (next.length > 0 && !stopsOnError && !script.includes(`exec ${step.words[0]}`)) ||
      /^trap .*exit 0/m.test(script);
    return { words: step.words, ignored: (isDropped && !isPassedOn) || steps[index - 1]?.joint === '||' };
  });
}

/** Writes the variables that a script or Makefile sets into the places that use them. */
export function expandVariables(text: string, definitions = text): string {
  const values = new Map<string, string>();
  for (const [, name = '', sign, value = ''] of definitions.matchAll(
    /^(?:export )?(\w+) *([:?+]?)= *(.*)$/gm,
  )) {
    values.set(
      name,
      `${sign === '+' ? (values.get(name) ?? '') : ''} ${value.replace(/^(["'])(.*)\1$/, '$2')}`.trim(),
    );
  }
  return text.replace(/\$[({]?(\w+)[)}]?/g, (whole, name: string) =>
    values.get(name)?.includes('$') === false ? (values.get(name) ?? whole) : whole,
  );
}
