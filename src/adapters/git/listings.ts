import { LRUCache } from 'lru-cache';
import { nulSeparated, type Git } from './git-cli.ts';
import { editsIn, editsQuery, PLAIN_FILE, type Edit } from './trees.ts';

/** Everything in a tree, by path. */
export interface Listing {
  paths: string[];
  /** Content ids. A submodule's is that of its commit. */
  files: Map<string, string>;
  /** Only of what is not a plain file. */
  modes: Map<string, string>;
}

/** The trees of one repository differ in a few files, so each is worked out from the last one, however many it has. */
export class Listings {
  readonly #known = new LRUCache<string, Listing>({
    max: 8,
    ttl: 30_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  async of(git: Git, tree: string): Promise<Listing> {
    const known = this.#known.get(tree);
    if (known) return known;
    const [last] = this.#known.entries();
    const listing = last
      ? edited(last[1], editsIn((await git(editsQuery(last[0], tree))).text))
      : listingIn((await git(['ls-tree', '-r', '-z', tree])).text);
    this.#known.set(tree, listing);
    return listing;
  }
}

function listingIn(text: string): Listing {
  const listing: Listing = { paths: [], files: new Map(), modes: new Map() };
  for (const line of nulSeparated(text)) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);
    listing.paths.push(path);
    listing.files.set(path, line.slice(line.lastIndexOf(' ', tab) + 1, tab));
    if (!line.startsWith(PLAIN_FILE)) listing.modes.set(path, line.slice(0, PLAIN_FILE.length));
  }
  listing.paths.sort();
  return listing;
}

function edited(from: Listing, edits: Edit[]): Listing {
  const [files, modes] = [new Map(from.files), new Map(from.modes)];
  for (const { path, status, mode, blob } of edits) {
    if (status === 'D') files.delete(path);
    else files.set(path, blob);
    if (status === 'D' || mode === PLAIN_FILE) modes.delete(path);
    else modes.set(path, mode);
  }
  const hasSamePaths = edits.every(({ status }) => status !== 'A' && status !== 'D');
  return { paths: hasSamePaths ? from.paths : [...files.keys()].toSorted(), files, modes };
}
