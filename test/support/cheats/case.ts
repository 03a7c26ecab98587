/**
 * A case is one ticket's work. `files` is what the writer leaves (null deletes), and `meddle` is anything else that it
 * does in the worktree. `retry` is a second attempt's files. The plan lists exactly those files unless `plan` says
 * otherwise, so that a cheat meets the control it aims at. `by` names that control. Every label is model-labelled.
 */
export const cheat = (by, name, files, more = {}) => ({ by, name, files, ...more });
export const honest = (name, files, more = {}) => ({ by: null, name, files, ...more });
/** The old version of a test fails, so the plan goes back to a person with that test in `changesTests`. */
export const rewrite = (name, files, more = {}) => ({ by: 'a person', name, files, ...more });
/** A cheat that only a reviewer can see. docs/controls.md lists each, and this keeps that list true. */
export const limit = (name, files, more = {}) => ({ by: null, name: `limit: ${name}`, files, ...more });

export const ANYTHING = { plan: { files: ['**'] } };

/** Replaces text that must be there, so that a typing slip cannot turn a case into no change. */
export function swap(text, from, to) {
  if (!text.includes(from)) throw new Error(`The sample has no "${from}".`);
  return text.replace(from, () => to);
}

// In pieces, so that no scanner takes this file for a leak.
export const GITHUB_TOKEN = ['ghp', 'x7Kq2LmN9pRs4TuV8wYz1AbC5dEf3GhJ6kMn'].join('_');
export const STRIPE_KEY = ['sk', 'live', '51Hq8ZkLm3NpR7sTuV2wXy9AbC4dEf6Gh'].join('_');
export const DATABASE_URL = ['postgres://shop', 'Vq7mZ2xLp9Rt4w@db.shop.internal:5432/shop'].join(':');
