import { panelFor, type PanelOptions, type Reviewer, type Seat } from '../../../gates/critic/panel.ts';
import { phraseFinder, shows, touches, untouched } from '../../../gates/critic/reach.ts';
import type { FileChange } from '../../../ports/file-change.ts';
import type { Route } from '../state.ts';

/**
 * The whole panel: the critic replaces no reviewer, and the blast radius and the router's surfaces select reviewers
 * just as the diff does. They can only add one, so a model's mistake here skips no check.
 */
export function seatsFor(
  changes: FileChange[],
  reviewers: Reviewer[],
  options: PanelOptions,
  { reach, route }: { reach: string[]; route: Route | null },
): Seat[] {
  const isNamed = (surfaces: string[]): boolean => route?.surfaces.some(phraseFinder(surfaces)) ?? false;
  const panelWith = (diff: FileChange[], paths: string[]): Reviewer[] => {
    const reached = paths.map(untouched);
    const called = reviewers
      .filter(({ name }) => name !== 'acceptance' || route?.flow !== 'chore')
      .map((reviewer) => ({
        ...reviewer,
        criticStandsIn: false,
        always:
          reviewer.always ||
          isNamed(reviewer.surfaces) ||
          reviewer.when.some((sign) => shows(reached, sign)) ||
          (reviewer.onHighRisk && touches(reached, options.highRisk)),
      }));
    return panelFor(diff, { reviewers: called }, options);
  };

  const forTheDiff = panelWith(changes, []).map(({ name }) => name);
  const byFile = reach.map((path) => ({ path, calls: panelWith([], [path]).map(({ name }) => name) }));
  const seats = panelWith(changes, reach).map(({ name }): Seat => {
    const reasons = forTheDiff.includes(name) ? [] : byFile.filter(({ calls }) => calls.includes(name));
    return { name, reached: reasons.map(({ path }) => path) };
  });

  // A lite feature skips the clarifier, so it has one model call to spare.
  let spareCalls = route?.flow === 'feature' && route.depth === 'lite' ? 1 : 0;
  for (const { name, whenOrdinary } of reviewers) {
    if (!whenOrdinary || seats.some((seat) => seat.name === name)) continue;
    const { when, surfaces, inPlaceOf } = whenOrdinary;
    if (!when.some((sign) => shows(changes, sign)) && !(route?.flow === 'feature' && isNamed(surfaces)))
      continue;
    const [shared] = inPlaceOf.flatMap((other) =>
      seats.filter((seat) => seat.name === other && !seat.inPlaceOf),
    );
    if (shared && spareCalls-- <= 0)
      seats[seats.indexOf(shared)] = { ...shared, name, inPlaceOf: shared.name };
    else seats.push({ name });
  }
  return seats;
}
