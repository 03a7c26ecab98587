import type { Command } from 'commander';
import { addCaseFromRun } from '../../app/eval/add-case.ts';
import { evaluateCritic, type EvalOptions } from '../../app/eval/evaluate.ts';
import { printable } from '../../app/printable.ts';
import { countOf } from '../../basics/markdown.ts';
import { figureRows, provenance, shortfallRows } from '../../evaluation/summary.ts';
import { columns, EXIT, printResult, type CommandTerminal, type JsonOption } from '../terminal.ts';

export async function evaluate(cli: CommandTerminal, options: EvalOptions & JsonOption): Promise<number> {
  let done = 0;
  const evaluation = await evaluateCritic(cli, options, ({ name }, { outcome, reason }, total) => {
    const why = outcome === 'error' ? `. ${reason}` : '';
    cli.stderr.write(printable(`[${++done}/${total}] ${name}: ${outcome}${why}\n`));
  });
  const { results, errors } = evaluation;
  const text = [columns(shortfallRows(results)), columns(figureRows(evaluation)), `${provenance(results)}\n`];
  printResult(cli, options, evaluation, text.filter(Boolean).join('\n'));
  return errors > 0 ? EXIT.failed : EXIT.ok;
}

export async function addCase(
  cli: CommandTerminal,
  key: string,
  _own: unknown,
  command: Command,
): Promise<void> {
  const { stdout, stderr } = cli;
  // `--cases` is an option of `eval` itself.
  const { dir, file, leftOut, isCut } = await addCaseFromRun(cli, key, command.optsWithGlobals());
  const omitted = countOf(leftOut.length, 'file');
  if (isCut)
    stderr.write(`The repository is large, so the case leaves out ${omitted} and runs no commands.\n`);
  else if (leftOut.length > 0) stderr.write(`The case holds only text, and leaves out ${omitted}.\n`);
  stderr.write(`Run it with: lanekeeper eval --cases ${dir}\n`);
  stdout.write(`${file}\n`);
}
