import { answerSchemaOf } from '../../agents/answer.ts';
import { describeFinding, markerFor, ticketValues, type Marker } from '../../agents/prompts/data.ts';
import type { Dimension } from '../../agents/prompts/rubric.ts';
import { fill } from '../../agents/prompts/template.ts';
import type { Values } from '../../agents/prompts/variables.ts';
import { bullets } from '../../basics/markdown.ts';
import type { AgentRequest } from '../../ports/agent.ts';
import { criticAnswer, DevCriticAnswer, ReviewerAnswer } from './answers.ts';
import type { Brief, Exhibit } from './brief.ts';
import { describeChecklists } from './dev-critic-checklists.ts';
import { numbered } from './parts.ts';

/** What the agent is asked for one brief. */
export async function questionFor(brief: Brief): Promise<Pick<AgentRequest, 'prompt' | 'answerSchema'>> {
  const { templates, exhibit } = brief;
  const marker = markerFor(brief);
  const shown = exhibitValues(exhibit, marker);
  const material = (await fill<'material'>(templates.material, shown)).trim();
  const values = { ...shown, material, problem: marker.mark('problem', brief.problem) };

  switch (brief.kind) {
    case 'critic': {
      const { rubric, coverage } = brief;
      const prompt = await fill<'critic'>(templates.role, {
        ...values,
        rubric: rubric.dimensions.map(describeDimension).join('\n\n'),
        scoresShape: `{ ${rubric.dimensions.map(({ id }) => `"${id}": <score>`).join(', ')} }`,
        dimensions: rubric.dimensions.map(({ id }) => `"${id}"`).join(' or '),
        coverage: coverage?.total
          ? `the tests run ${coverage.covered} of the ${coverage.total} changed lines.`
          : '',
        previousReview: marker.mark('previous review', brief.previousReview),
        requests: brief.requests.join(', '),
        corrections: exhibit.corrections.map(({ id }) => id).join(', '),
      });
      return { prompt, answerSchema: answerSchemaOf(criticAnswer(rubric, exhibit)) };
    }
    case 'reviewer': {
      const focus = (await fill<'reviewers/NAME'>(brief.focus, shown)).trim();
      const prompt = await fill<'reviewer'>(templates.role, {
        ...values,
        name: brief.name,
        focus,
        reached: marker.mark('blast radius', bullets(brief.reached)),
      });
      return { prompt, answerSchema: answerSchemaOf(ReviewerAnswer) };
    }
    case 'devCritic': {
      const prompt = await fill<'dev-critic'>(templates.role, {
        ...values,
        checklists: describeChecklists(brief.checklists),
        rules: marker.markEach(brief.rules),
        failures: marker.markEach(brief.failures),
      });
      return { prompt, answerSchema: answerSchemaOf(DevCriticAnswer) };
    }
  }
}

function exhibitValues(exhibit: Exhibit, marker: Marker): Values<'material'> {
  const { mark, markEach } = marker;
  const commits = exhibit.commits.map(
    ({ id, subject, author, byPerson }) =>
      `${id.slice(0, 10)} ${subject}${byPerson ? ` (by a person: ${author})` : ''}`,
  );
  const gates = exhibit.gates.map(({ name, passed, output }) => ({
    name: `${name}: ${passed ? 'passed' : 'failed'}`,
    text: output || '(no output)',
  }));
  return {
    ...ticketValues(exhibit, marker),
    plan: mark('plan', exhibit.plan),
    commits: mark('commits', bullets(commits)),
    files: mark('files', bullets(exhibit.files)),
    gates: markEach(gates),
    notes: mark('notes', bullets(exhibit.notes.map(describeFinding))),
    diff: mark('diff', numbered(exhibit.diff)),
    part: exhibit.part,
    parts: exhibit.parts,
  };
}

/** Weights, floors and the threshold are left out: a critic that knows the pass mark grades towards it. */
function describeDimension({ id, name, covers, max, levels }: Dimension): string {
  const meanings = Object.entries(levels).map(([score, meaning]) => `${score} = ${meaning}`);
  return `**${name}** (\`${id}\`, from 0 to ${max}) covers ${covers}.\n${bullets(meanings.toReversed())}`;
}
