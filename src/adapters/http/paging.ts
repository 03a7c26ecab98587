import * as z from 'zod';

export interface Paging {
  link: string | undefined;
  nextNumber: string | null;
  /** Zero when the forge does not say. */
  total: number;
}

/** Bitbucket's way. */
const NextInBody = z.object({ next: z.string() });

export function pagingOf(headers: Headers): Paging {
  return {
    link: /<([^>]+)>;\s*rel="?next\b/.exec(headers.get('link') ?? '')?.[1],
    nextNumber: headers.get('x-next-page'),
    // Some of Gitea's lists give only this.
    total: Number(headers.get('x-total-count')),
  };
}

/** Null after the last page. */
export function nextPage(current: URL, paging: Paging, body: unknown, shortOfTotal: boolean): URL | null {
  const link = paging.link ?? NextInBody.safeParse(body).data?.next;
  if (link) {
    // A forge behind a proxy links to the address that it believes it has. The token never follows it there.
    const linked = new URL(link, current);
    return linked.origin === current.origin ? linked : new URL(linked.search, current);
  }
  if (!paging.nextNumber && !shortOfTotal) return null;
  const next = new URL(current);
  next.searchParams.set(
    'page',
    paging.nextNumber || String(Number(current.searchParams.get('page') ?? 1) + 1),
  );
  return next;
}
