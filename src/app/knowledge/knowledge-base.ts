import { UsageError } from '../../basics/errors.ts';
import { isGenerated } from '../../basics/file-kinds.ts';
import { anchorFrom } from '../../knowledge/anchors.ts';
import { anchorsFor, authored, currentEntry, retraction, type Draft } from '../../knowledge/authoring.ts';
import { factEdits } from '../../knowledge/facts.ts';
import { hasKnowledge, isKnowledge, MARKER } from '../../knowledge/files.ts';
import { writePage } from '../../knowledge/front-matter.ts';
import { lint } from '../../knowledge/lint.ts';
import { pathFor, type Node } from '../../knowledge/node.ts';
import { indexOf } from '../../knowledge/node-index.ts';
import type { Runtime } from '../runtime.ts';
import { openCheckout, type Checkout } from './checkout.ts';

const MEDIA = /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|jar|woff2?|ttf|mp[34]|mov|wasm|bin|parquet|sqlite|db)$/i;

export async function openKnowledge(runtime: Runtime, repo: string): Promise<Checkout> {
  const checkout = await openCheckout(runtime, repo);
  if (hasKnowledge(checkout)) return checkout;
  throw new UsageError(`${checkout.root} has no knowledge base. Start one with "lanekeeper kb init".`);
}

export async function ensureKnowledge(runtime: Runtime, repo: string): Promise<void> {
  const checkout = await openCheckout(runtime, repo);
  if (hasKnowledge(checkout)) return;
  const marker = '# This file turns on the knowledge base. See "lanekeeper kb --help".\nformat: 1\n';
  await checkout.write(new Map([[MARKER, marker]]));
  if (!hasKnowledge(await openCheckout(runtime, repo)))
    throw new UsageError(`Git ignores ${MARKER}. Take it out of .gitignore, and run this again.`);
}

/** Says how many files changed. */
export async function deriveFacts(checkout: Checkout): Promise<number> {
  const edits = await factEdits(checkout, await indexOf(checkout));
  await checkout.write(edits);
  return edits.size;
}

export function lintKnowledge(checkout: Checkout): ReturnType<typeof lint> {
  const mayCite = (path: string): boolean => !isKnowledge(path) && !isGenerated(path) && !MEDIA.test(path);
  return lint(checkout, checkout.paths.filter(mayCite));
}

export async function addNode(checkout: Checkout, draft: Draft): Promise<Node> {
  return save(checkout, await authored(checkout, draft));
}

export async function retractNode(checkout: Checkout, id: string, reason: string): Promise<Node> {
  return save(checkout, retraction(await indexOf(checkout), id, reason));
}

export async function confirmNode(checkout: Checkout, id: string, newAnchors?: string[]): Promise<Node> {
  const { path, node } = currentEntry(await indexOf(checkout), id);
  const anchors = await anchorsFor(checkout, newAnchors?.map(anchorFrom) ?? node.anchors);
  return save(checkout, { ...node, anchors }, path);
}

async function save(checkout: Checkout, node: Node, path = pathFor(node.id)): Promise<Node> {
  await checkout.write(new Map([[path, writePage(node)]]));
  return node;
}
