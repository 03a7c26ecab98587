/** The configured lanes that the labels name, in any letter case. */
export function lanesNamedBy(labels: string[], lanes: string[]): string[] {
  const named = new Set(labels.map((label) => label.toLowerCase()));
  return lanes.filter((lane) => named.has(lane.toLowerCase()));
}

/** Null unless exactly one lane is named: there is never a default. */
export function laneOf(labels: string[], lanes: string[]): string | null {
  const [lane, ...others] = lanesNamedBy(labels, lanes);
  return others.length === 0 ? (lane ?? null) : null;
}
