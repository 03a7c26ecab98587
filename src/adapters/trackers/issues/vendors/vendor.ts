import type { Upload } from '../../../../run/ticket.ts';
import type { Client, Query } from '../../../http/client.ts';
import type { Transport } from '../../../http/transport.ts';
import type { Issue, IssueEvent, Label } from '../wire.ts';

/** All that differs between GitHub's issues and Gitea's. */
export interface Vendor {
  client: Client;
  transport: Transport;
  pageSize: number;
  /** What every list of issues asks for. */
  listQuery(order: 'created' | 'updated', openedBy?: string): Query;
  /** Null when the forge will not say. */
  ownLogin(): Promise<string | null>;
  /** `unsure` is for someone who belongs to the repository, with rights that the token may not ask about. */
  mayWrite(login: string): Promise<boolean | 'unsure'>;
  /** Whether anyone's access can be `unsure`. */
  hasHiddenReaders(): Promise<boolean>;
  /** Oldest first. */
  timeline(number: number): Promise<IssueEvent[]>;
  /** When the issue's text was last edited, which no timeline shows. Zero for never, and null when it cannot be told. */
  editedAt(number: number): Promise<number | null>;
  /** Labels that the repository can use, though it does not list them. */
  inheritedLabels(): Promise<Label[]>;
  /** How a request refers to a label. */
  labelRef(label: Label): string | number;
  /** Below an issue's own path. */
  blockersPath: string;
  blockerRef(blocker: Issue): object;
  /** Null for a forge with no sub-issues. */
  subIssues: {
    parentOf(issue: Issue): Promise<Issue | null>;
    add(parent: Issue, child: Issue): Promise<void>;
  } | null;
  /** Null for a forge that takes no files. */
  upload: ((number: number, file: Upload) => Promise<void>) | null;
  /** Whether the forge keeps a file there that someone added to an issue. */
  isUpload(url: URL): boolean;
  isOwnHost(url: URL): boolean;
  /** Another address for an upload that the token cannot fetch. */
  signedUrl(number: number, url: URL): Promise<URL | null>;
  authorization(): string | Promise<string>;
}
