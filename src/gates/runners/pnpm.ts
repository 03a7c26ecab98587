import { preloading } from './node-preload.ts';
import type { Preparation, Project } from './runner.ts';

/**
 * Only a call on several packages gets `--no-bail`, and no call inherits it: on one package it turns a failure into
 * exit code 0. Words after the script's name are the script's own.
 */
const SCRIPT = `delete process.env.LANEKEEPER_RUNNER;
  delete process.env.npm_config_bail;
  const words = process.argv.slice(2);
  const name = words.findIndex((word, at) => !/^(-|run$)/.test(word) && !/^(--filter|-F)$/.test(words[at - 1]));
  const flags = words.slice(0, Math.max(name, 0));
  const isOnSeveral = flags.some((word) => /^(-r|--recursive|--filter|-F)(=|$)/.test(word));
  if (isOnSeveral && !flags.includes('--bail') && (flags.includes('run') || /^(test|exec$)/.test(words[name])))
    process.argv.splice(2, 0, '--no-bail');`;

/** pnpm stops at the first package that fails, which would hide the other packages' tests. */
export function everyPackage(project: Project): Preparation {
  if (!/\bpnpm\b.* (-r|--recursive|--filter|-F)\b/.test(project.commands)) return { lines: [] };
  return preloading(project, 'pnpm', {
    isRunner: '/\\/pnpm\\.[cm]?js$/.test(program)',
    script: SCRIPT,
    given: null,
  });
}
