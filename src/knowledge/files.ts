import type { History } from '../ports/repository.ts';
import type { Document } from '../run/ticket.ts';

/** One state of a repository: a checkout or a commit. */
export interface Files {
  paths: string[];
  /** Leaves out what is not there. */
  read(paths: string[]): Promise<Document[]>;
}

/** New text by path. Null deletes the file. */
export type Edits = Map<string, string | null>;

/** Only this file turns the knowledge base on, so a folder that merely has the same name does not. */
export const MARKER = 'knowledge/lanekeeper.yaml';
export const NODES = 'knowledge/nodes';
export const WRITE_BACKS = 'knowledge/write-backs';

export function hasKnowledge({ paths }: Files): boolean {
  return paths.includes(MARKER);
}

export function isKnowledge(path: string): boolean {
  return path === MARKER || path.startsWith(`${NODES}/`) || path.startsWith(`${WRITE_BACKS}/`);
}

export async function filesAt(history: History, commit: string): Promise<Files> {
  return {
    paths: await history.paths(commit),
    read: async (paths) => (paths.length === 0 ? [] : history.read(commit, paths)),
  };
}

const FILES_AT_ONCE = 100;

/** A few at a time, so that a large repository is never in memory whole. */
export async function* readEach(files: Files, paths: string[]): AsyncGenerator<Document> {
  for (let from = 0; from < paths.length; from += FILES_AT_ONCE)
    yield* await files.read(paths.slice(from, from + FILES_AT_ONCE));
}

export function markdownIn(files: Files, folder: string): Promise<Document[]> {
  return files.read(files.paths.filter((path) => path.startsWith(`${folder}/`) && path.endsWith('.md')));
}
