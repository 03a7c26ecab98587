import type { NamedText } from '../../agents/prompts/data.ts';
import { promptOf } from '../../agents/prompts/playbook.ts';
import { fill } from '../../agents/prompts/template.ts';
import { bullets, paragraphs } from '../../basics/markdown.ts';
import type { Workspace } from '../change.ts';
import type { Tools } from '../tools.ts';
import { checklistsFor, describeChecklists, rulesAt } from './dev-critic-checklists.ts';
import { untouched } from './reach.ts';

/** A reviewer's focus may quote the change, and there is none yet. */
const NO_CHANGE = {
  tag: '',
  key: '',
  ticket: '',
  criteria: '',
  conventions: '',
  plan: '',
  commits: '',
  files: '',
  gates: '',
  notes: '',
  diff: '',
  part: 1,
  parts: 1,
};

/** For the writer of those files: what the judges are told beside the conventions. The pass mark is left out. */
export async function judgedBy(
  { playbook, config, lane }: Tools,
  { repository, base, head }: Workspace,
  files: string[],
): Promise<NamedText[]> {
  const fullMarks = playbook.rubric.dimensions.map(({ name, levels, max }) => `${name}: ${levels[max]}`);
  // Which reviewers are chosen depends on the code, which is not written yet.
  const reviewers = await Promise.all(
    playbook.reviewers
      .filter(({ needsInterfaceCommand }) => !needsInterfaceCommand || lane.commands.interface !== undefined)
      .map(async ({ name }) => {
        const focus = await fill<'reviewers/NAME'>(promptOf(playbook, `reviewers/${name}`), NO_CHANGE);
        return `## ${name}\n\n${focus.trim()}`;
      }),
  );
  const shown = [
    { name: 'what the critic gives full marks for', text: bullets(fullMarks) },
    {
      name: 'what reviewers look for',
      text: paragraphs('Each sits only if the change calls for it, and is then told this.', ...reviewers),
    },
  ];
  if (!config.devCritic.enabled) return shown;
  const checklists = checklistsFor(playbook.checklists, await repository.paths(head), files.map(untouched));
  return [
    ...shown,
    { name: "the dev critic's checklist", text: describeChecklists(checklists) },
    ...(await rulesAt(repository, base)),
  ];
}
