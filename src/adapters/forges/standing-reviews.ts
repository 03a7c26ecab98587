import type { Remark } from '../../ports/forge.ts';

export interface Review {
  id: number;
  author: string;
  stance: 'requests' | 'approves' | 'dismissed' | 'comments';
}

/** What has become of a review, among all of a pull request's, oldest first. */
export function standingOf(
  review: Review | undefined,
  reviews: Review[],
): Pick<Remark, 'requestsChanges' | 'isSettled'> {
  if (review?.stance !== 'requests' && review?.stance !== 'dismissed')
    return { requestsChanges: false, isSettled: false };
  const verdicts = reviews
    .slice(reviews.indexOf(review))
    .filter(({ author, stance }) => author === review.author && stance !== 'comments');
  return {
    requestsChanges: verdicts.every(({ stance }) => stance === 'requests'),
    // Gitea dismisses a request when its author makes another, which takes nothing back.
    isSettled: verdicts.at(-1)?.stance !== 'requests',
  };
}
