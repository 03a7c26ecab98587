import { styleText } from 'node:util';
import * as z from 'zod';
import type { DemoOptions, Narrator } from '../../app/demo/play.ts';
import { printable } from '../../app/printable.ts';
import { SILENT_LOG, type Log } from '../../ports/log.ts';
import type { Write } from '../../ports/store.ts';
import { isBlocking } from '../../run/finding.ts';
import type { Terminal } from '../terminal.ts';

type Colour = Parameters<typeof styleText>[0];

const Step = z.object({ step: z.string(), outcome: z.string() });

/** Passes worth a line, with the words for those that leave none in the trail. */
const PASSES: Readonly<Record<string, string>> = {
  classify: 'The router has classified it.',
  recon: 'Reconnaissance has mapped the change.',
  clarify: 'What is unclear is noted, each point with a default.',
  author: 'The specification is drafted.',
  specGate: 'The specification is GO.',
  testClaim: 'The claim holds: reconnaissance finds no change in behaviour.',
  untouchedTests: 'No existing test was touched.',
  triage: 'Triage has found the cause. Three writers race to fix it.',
  race: 'The race is over.',
  pick: 'The arbiter chose a fix.',
  fullPanel: 'The panel passed it.',
  checkAnswer: 'Your approval applies only to that commit.',
  landReleased: 'It has landed.',
  retrospective: 'The retrospective is written.',
  audit: 'Code has checked that nothing is missing.',
  escalateUnpushed: 'Escalated: it needs a person.',
  plan: 'The plan is written.',
  fileParts: 'Its parts are filed.',
  finish: 'Its pull request is merged.',
  finishSplit: 'Every part is done.',
  implement: 'The writer has made the change.',
  proof: 'Its tests pass, and fail without it.',
  mutants: 'Its tests notice faults in it.',
  critic: 'The critic passed it.',
  grade: 'The critic has graded it.',
  land: 'It has landed.',
  publish: 'The pull request is up to date.',
  escalate: 'Escalated: it needs a person.',
};
const TOLD_BY_TRAIL = [
  'fileParts',
  'classify',
  'race',
  'pick',
  'mutants',
  'critic',
  'grade',
  'land',
  'landReleased',
  'retrospective',
];

export function narrate({ stderr, env }: Terminal, text: string, colour?: Colour): void {
  const inColour = stderr.isTTY && !env.NO_COLOR;
  stderr.write(`${inColour && colour ? styleText(colour, printable(text)) : printable(text)}\n`);
}

export function createNarrator(terminal: Terminal, { agent }: DemoOptions): Narrator {
  const say = (text: string, colour?: Colour): void => narrate(terminal, text, colour);
  const complain: Log['warn'] = (fields, message) =>
    say(
      `  Note: ${[message, ...Object.values(fields).filter((value) => typeof value === 'string')].join('. ')}`,
      'yellow',
    );

  const heads = new Map<string, string | undefined>();

  function recorded({ run, events = [] }: Write): void {
    if (!run) return;
    const hasNewCommit = heads.get(run.id) !== run.build.work?.head;
    heads.set(run.id, run.build.work?.head);
    const line = (text: string, colour?: Colour): void => say(`  ${run.key}  ${text}`, colour);
    for (const { kind, summary, data } of events) {
      if (kind === 'fault' || kind === 'postponed') line(summary, 'red');
      if (kind !== 'step') continue;
      const { step, outcome } = Step.parse(data);
      const detail = /: (.*)/.exec(summary)?.[1];
      // After a person's fix, or a race, the step passes with no writer.
      const hadNoWriter = step === 'implement' && !hasNewCommit;
      const pass = hadNoWriter ? undefined : PASSES[step];
      if (outcome === 'passed' && pass !== undefined) {
        line((TOLD_BY_TRAIL.includes(step) && detail) || pass, step === 'critic' ? 'green' : undefined);
      } else if (outcome === 'waiting' && (step === 'present' || step === 'awaitBlockers')) {
        line(detail ?? summary, 'cyan');
      } else if (outcome === 'rejected' || outcome === 'blocked') {
        line(detail ?? summary, 'yellow');
        for (const { text } of run.build.findings.filter(isBlocking))
          say(`${' '.repeat(run.key.length + 4)}- ${text}`, 'dim');
      }
    }
  }

  return {
    log: { ...SILENT_LOG, warn: complain, error: complain },
    begun(dir) {
      say(`Lanekeeper demo, in ${dir}`, 'bold');
      say(
        agent === undefined
          ? 'The model is scripted. The engine, git, the test runs and the critic process are real.'
          : `${agent} plans, writes and grades, on your account. How the tickets end is up to it.`,
      );
      say('The demo also plays you, the person who files tickets and approves.');
    },
    sceneBegun: (scene, number, count) => say(`\n${number}/${count}  ${scene.say}`, 'bold'),
    recorded,
    commented: (key, comment) => say(`\n  ${key} says:\n${comment.replace(/^/gm, '  | ')}`, 'dim'),
  };
}
