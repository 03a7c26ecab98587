import { code, oneLine, paragraphs, section } from '../../basics/markdown.ts';
import type { Context } from '../../steps/support/context.ts';
import { criteriaOf } from '../../tickets/criteria.ts';
import { retrospectiveIn } from './attached.ts';
import { STRATEGY_NAMES } from './candidates.ts';
import { stateOf, type Racer, type Route } from './state.ts';

/** What the factory decided with no person present. The stop and the pull request both show it. */
export async function factoryAccount(context: Context): Promise<string> {
  const { run, ticket } = context;
  const { route, dropped, droppedFor, race, winner, widened, permitted } = stateOf(run);
  const cut = criteriaOf(ticket.description, ticket.criteriaField.text).filter(({ id }) =>
    dropped.includes(id),
  );
  const retrospective = await retrospectiveIn(context);
  return paragraphs(
    section(
      '**Cut from the plan**, although the ticket asks for it',
      cut.map(({ id, text }) => `criterion ${id} was cut from the scope: ${oneLine(text)}`),
    ),
    cut.length > 0 && droppedFor && `The arbiter's reason: ${oneLine(droppedFor)}`,
    route && describeRoute(route),
    section(
      '**The race**',
      race.map((racer) => describeRacer(racer, winner?.letter)),
    ),
    winner
      ? `Why fix ${winner.letter} won: ${oneLine(winner.reason)}`
      : race.length > 0 &&
          'None of them won, so one writer made this fix after a person asked for another try.',
    retrospective?.trim().replace(/^#+(?= )/gm, '##$&'),
    route?.flow === 'hotfix' &&
      retrospective === null &&
      'There is no retrospective yet. It is asked for again once the pull request is open, and then goes only to the ticket.',
    section('**Added to the scope**', [
      ...widened.map((path) => `the writer added ${code(path)} to its scope`),
      ...permitted.map((path) => `the guarded path ${code(path)} was allowed`),
    ]),
  );
}

function describeRoute({ flow, severity, depth, surfaces }: Route): string {
  const touching = surfaces.length > 0 ? ` Its surfaces: ${oneLine(surfaces.join(', '))}.` : '';
  return `**Routed as a ${flow}**, of ${severity} severity, at ${depth} depth.${touching} Models wrote the plan, and no person was asked about it before the work was built.`;
}

function describeRacer({ strategy, letter, fault }: Racer, winner: string | undefined): string {
  const name = STRATEGY_NAMES[strategy] ?? strategy;
  if (fault !== null) return `${name}: disqualified. ${oneLine(fault)}`;
  return `${name} (fix ${letter}): passed the checks, and ${letter === winner ? '**won**' : 'was not chosen'}.`;
}
