import type { ChangeRequest } from '../../ports/forge.ts';
import { paragraphs } from './answers.ts';
import { isOurs } from './text.ts';

export interface Review {
  id: number;
  author: string;
  /** `clears` is an approval or a dismissed review. */
  stance: 'requests' | 'clears' | 'comments';
}

export interface Standing<Kind> {
  request: Kind;
  /** The request, after the remarks that its author made one at a time on the way to it. */
  parts: Kind[];
}

/** Of reviews given oldest first, the requests for changes that still stand. */
export function standingReviews<Kind extends Review>(reviews: Kind[]): Standing<Kind>[] {
  let standing: Standing<Kind>[] = [];
  const remarks = new Map<string, Kind[]>();
  for (const review of reviews) {
    const parts = [...(remarks.get(review.author) ?? []), review];
    remarks.set(review.author, review.stance === 'comments' ? parts : []);
    if (review.stance === 'requests') standing.push({ request: review, parts });
    if (review.stance === 'clears')
      standing = standing.filter(({ request }) => request.author !== review.author);
  }
  return standing;
}

interface Remark {
  text: string;
  file: string | undefined;
  line: number | null | undefined;
}

/** For forges where a request has no words of its own, only its author's comments. */
export function requestOf(id: string, author: string, remarks: Remark[]): ChangeRequest {
  const theirs = remarks.filter(({ text }) => !isOurs(text));
  return {
    id,
    author,
    body: paragraphs(...theirs.filter(({ file }) => !file).map(({ text }) => text)),
    comments: theirs.flatMap(({ file, line, text }) => (file ? [{ file, line: line ?? null, text }] : [])),
  };
}
