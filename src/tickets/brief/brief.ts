import { bullets, excerpt } from '../../basics/markdown.ts';
import type { TicketBrief } from '../../ports/brief.ts';
import type { Tracker } from '../../ports/tracker.ts';
import type { Redact } from '../../redaction/redact-all.ts';
import { describeRequest, openRequests } from '../../run/requests.ts';
import { attachedFiles } from './attachments.ts';
import { discussionOf, type Discussion } from './discussion.ts';
import { neighboursOf } from './neighbours.ts';

interface Sources extends Discussion {
  tracker: Pick<Tracker, 'neighbour' | 'attachmentBytes'>;
  redact: Redact;
}

/** What surrounds the ticket comes first, and what people ask for now comes last. */
export async function briefOf(sources: Sources): Promise<TicketBrief> {
  const { ticket, run, tracker, redact } = sources;
  const field = ticket.criteriaField.text.trim();
  const discussion = discussionOf(sources);
  const shown = [ticket.description, field, ...discussion.texts.map(({ text }) => text)].join('\n');
  const [neighbours, files] = await Promise.all([
    neighboursOf(ticket, tracker, redact),
    attachedFiles(ticket, shown, tracker, redact),
  ]);
  // Agents are told what they lack, so that they ask for it and do not guess. Of a hidden ticket they learn nothing.
  const lacking = [...files.unread, ...discussion.unread].map(({ what, why }) => `${what}: ${why}`);
  return {
    texts: [
      { name: 'its acceptance criteria field', text: field },
      ...neighbours.texts,
      { name: 'not available to you', text: excerpt(bullets(lacking), 3000) },
      ...discussion.texts,
      ...openRequests(run).map(describeRequest),
    ].filter(({ text }) => text !== ''),
    attachments: files.attachments,
    read: [
      'the description',
      ...(field ? ['the criteria field'] : []),
      ...neighbours.read,
      ...files.read,
      ...discussion.read,
    ],
    unread: [...neighbours.unread, ...files.unread, ...discussion.unread],
  };
}
