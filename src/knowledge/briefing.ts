import { WRITING_BACK } from '../agents/prompts/data.ts';
import { bullets, paragraphs } from '../basics/markdown.ts';
import { pathMatcher } from '../basics/paths.ts';
import type { Document } from '../run/ticket.ts';
import { anchorFrom, nameOf } from './anchors.ts';
import { NODES, type Files } from './files.ts';
import { keywordsOf, sharedBy } from './keywords.ts';
import { citationsIn, type Node } from './node.ts';
import { indexOf, lastWordOn, type Index } from './node-index.ts';
import { EXAMPLES_A_TICKET, patternIdOf, writeBacksIn } from './write-backs.ts';

/** What a change is about. `paths` may hold globs. */
export interface Topic {
  paths: string[];
  text: string;
}

const SHARED_WORDS = 2;
const LOOSE_MATCHES = 10;
const SCOPE_CHARACTERS = 20_000;

/** The nodes that the topic cites or touches, what those cite, and the few whose words are closest to it. */
export function bearingOn(index: Index, topic: Topic): Node[] {
  const nodes = index.current.map(({ node }) => node);
  const cited = (text: string): (Node | null)[] => citationsIn(text).map(({ id }) => lastWordOn(index, id));
  const touched = nodes.filter(({ anchors, applies }) =>
    touches(topic, [...anchors.map(({ path }) => path), ...applies]),
  );
  const direct = [...cited(topic.text), ...touched];
  const bearing = new Set([
    ...direct,
    ...direct.flatMap((node) => cited(node?.text ?? '')),
    ...closest(nodes, topic),
  ]);
  return nodes.filter((node) => bearing.has(node));
}

function touches({ paths }: Topic, own: string[]): boolean {
  return paths.some(pathMatcher(own)) || own.some(pathMatcher(paths));
}

function closest<T extends { text: string }>(items: T[], topic: Topic): T[] {
  const words = keywordsOf(topic.text);
  return items
    .map((item) => ({ item, shared: sharedBy(keywordsOf(item.text), words) }))
    .filter(({ shared }) => shared >= SHARED_WORDS)
    .toSorted((a, b) => b.shared - a.shared)
    .slice(0, LOOSE_MATCHES)
    .map(({ item }) => item);
}

export function describeNode({ id, type, text, rationale, enforcedBy, applies, anchors }: Node): string {
  return [
    `kb:${id} (${type}) ${text}`,
    rationale && `Why: ${rationale}`,
    enforcedBy && `Enforced by: ${enforcedBy}`,
    applies.length > 0 && `Applies to: ${applies.join(', ')}`,
    `${type === 'retrospective' ? 'Fixed in' : 'Proved by'}: ${anchors.map(nameOf).join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function knowledgeFor(
  files: Files,
  topic: Topic,
  { isWriter, setsScope }: { isWriter: boolean; setsScope: boolean },
): Promise<Document[]> {
  const index = await indexOf(files);
  const bearing = bearingOn(index, topic);
  const nodes = bearing.map(describeNode);
  const text = `What the project knows that bears on this change. Cite a node by its id. A pattern is an observation and a retrospective tells of a past incident: they bind nobody.\n\n${nodes.join('\n\n')}`;
  return [
    ...(nodes.length > 0 ? [{ name: 'knowledge base', text }] : []),
    ...(setsScope ? mayComeToApply(index, bearing) : []),
    ...(isWriter ? [{ name: WRITING_BACK, text: await howToWriteBack(files, index, topic) }] : []),
  ];
}

/** Which of these apply follows from the files, and the reader is the one who chooses those. */
function mayComeToApply({ current }: Index, shown: Node[]): Document[] {
  const rest = ['standard', 'constraint', 'retrospective'].flatMap((type) =>
    current.map(({ node }) => node).filter((node) => node.type === type && !shown.includes(node)),
  );
  let room = SCOPE_CHARACTERS;
  const listed = rest.map(describeNode).filter((text) => (room -= text.length) >= 0);
  const text = paragraphs(
    'Each of these bears on the files that it names. Where your list of files meets one, keep to it, and include every file that it makes necessary, such as a test or a document.',
    ...listed,
    rest.length > listed.length &&
      `${rest.length - listed.length} more are in ${NODES}/. Search there for your files.`,
  );
  return rest.length > 0 ? [{ name: 'standards that depend on the scope', text }] : [];
}

async function howToWriteBack(files: Files, { entries }: Index, topic: Topic): Promise<string> {
  const pending = (await writeBacksIn(files))
    .flatMap(({ sightings }) => sightings)
    .filter((example) => !entries.has(patternIdOf(example)));
  const near = [
    ...pending.filter(({ anchor }) => touches(topic, [anchorFrom(anchor).path])),
    ...closest(pending, topic),
  ];
  const seen = [...new Set(near.map(({ text }) => text))].slice(0, LOOSE_MATCHES);
  return [
    'Leave knowledge/ alone. What you learned is written there for you, from these keys of your final JSON:',
    '- "holds": [<id>]. Where you changed what a requirement, constraint, decision or standard is "Proved by", check that the node is still true, and list it. If it is not, answer with "blocked".',
    `- "patterns": [{ "text": <one sentence>, "anchor": <PATH or PATH#NAME that shows it> }]. At most ${EXAMPLES_A_TICKET} habits of this codebase that the next writer should know.`,
    ...(seen.length > 0
      ? [`\nEarlier tickets saw these. If you see one too, give it in the same words:\n${bullets(seen)}`]
      : []),
  ].join('\n');
}
