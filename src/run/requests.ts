import { paragraphs } from '../basics/markdown.ts';
import { placeOf, type Finding } from './finding.ts';
import type { ReviewRequest } from './parts/release.ts';
import type { Run } from './run.ts';
import type { Document } from './ticket.ts';

/** How often bots may send the work back before a person acts again. */
export const BOT_ROUNDS = { counter: 'rounds for bots', times: 2 };

export function openRequests({ release }: Run): ReviewRequest[] {
  return release.requests.filter(({ isOpen }) => isOpen);
}

/** As agents are shown it. */
export function describeRequest(request: ReviewRequest): Document {
  const { id, author, text, context, isOpen, file, line } = request;
  const place = placeOf({ file: file ?? undefined, line: line ?? undefined });
  return {
    name: `${isOpen ? 'request' : 'earlier request'} ${id} by ${author}, on ${place ?? 'the pull request'}`,
    text: paragraphs(context && `Earlier in its thread:\n${context}`, `${id}: ${text}`),
  };
}

export function withRepliesPosted({ release }: Run): ReviewRequest[] {
  return release.requests.map((request) => ({ ...request, isOpen: false }));
}

/** The prefix of a finding's `source` when the finding comes from a request. */
export const REVIEW_BY = 'review by ';

export function standsForRequest({ source }: Finding): boolean {
  return source.startsWith(REVIEW_BY);
}
