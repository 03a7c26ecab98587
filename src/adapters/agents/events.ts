// A line that is no known event is passed over: CLIs print warnings between events, and add new kinds in every release.

/** HTTP statuses that would affect every ticket: login, billing, an unknown model, throttling and outages. */
export function isOutageStatus(status: number): boolean {
  return [401, 402, 403, 404, 408, 429].includes(status) || status >= 500;
}

/** What a CLI logged after its last event. A retry noted there was still going on when the process ended. */
export function afterLastEvent(output: string): string {
  return output.slice(output.lastIndexOf('\n{"type":') + 1);
}
