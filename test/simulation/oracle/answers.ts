import type { Pull } from '../forge.ts';
import type { World } from '../world.ts';

const INVARIANT = 'a reviewer is answered truly, and once';

/** People in the simulation start a new thread for each remark, so a second answer in one is a repeat. */
export class Answers {
  readonly #world: World;
  readonly #confirmed = new Set<string>();
  readonly #answered = new Set<string>();

  constructor(world: World) {
    this.#world = world;
  }

  confirmed(key: string, id: string): void {
    this.#confirmed.add(`${key} ${id}`);
  }

  posting(pull: Pull, marker: string, thread: string | null, body: string): void {
    const { oracle } = this.#world;
    if (marker.startsWith('finding-')) oracle.reached.add('notedOnALine');
    const key = /^answer-(PAY-\d+)/.exec(marker)?.[1];
    if (key === undefined) return;
    oracle.reached.add(body.includes('No code was changed') ? 'answeredAQuestion' : 'reworked');
    for (const [, id] of body.matchAll(/(C\d+): done/g))
      if (!this.#confirmed.has(`${key} ${id}`))
        oracle.fail(INVARIANT, key, `${id} is called done, and no critic said so.`);
    const place = `${key} ${pull.number} ${thread}`;
    if (thread !== null && this.#answered.has(place))
      oracle.fail(INVARIANT, key, `Thread ${thread} is answered a second time.`);
    this.#answered.add(place);
  }
}
