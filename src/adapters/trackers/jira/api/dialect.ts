import type { Attachment } from '../../../../run/ticket.ts';
import type { AdfDocument, AdfNode } from '../../markup/adf.ts';
import type { Field, History, Issue, Priority, Unreadable } from './wire.ts';

export interface Query {
  jql: string;
  fields: string[];
  /** Adds each ticket's record and history. */
  detailed?: boolean;
  /** A ticket to judge as it is now, not as the index last saw it. */
  freshId?: string;
}

export interface Found {
  issues: Issue[];
  unreadable: Unreadable[];
  /** Null on the last page. */
  next: string | null;
}

/** What differs between Cloud and Data Center. */
export interface Dialect {
  /** Whether a search returns each ticket's record. */
  searchesRecords: boolean;
  searchPage(query: Query, cursor: string | null): Promise<Found>;
  /** The whole history, or null where only the issue itself carries it. */
  history(key: string): Promise<History[] | null>;
  /** Most urgent first. Null where the plain list of priorities is the only one. */
  priorities(): Promise<Priority[] | null>;
  /** The field that holds a ticket's epic, or null where the epic is its parent. */
  epicField(fields: Field[]): string | null;
  download(attachment: Attachment): Promise<Buffer>;
  richText(blocks: AdfNode[]): AdfDocument | string;
}

export const RECORD_PROPERTY = 'lanekeeper';
export const PAGE_SIZE = 100;
