import * as z from 'zod';

type Attrs = Record<string, unknown>;

export type AdfMark = { type: string; attrs?: Attrs };

/** A node of the Atlassian Document Format, through which all of Jira's text passes. */
export type AdfNode = { type: string; text?: string; attrs?: Attrs; marks?: AdfMark[]; content?: AdfNode[] };

export type AdfDocument = { type: 'doc'; version: 1; content: AdfNode[] };

const Attrs = z.record(z.string(), z.unknown()).optional().catch(undefined);

/** Atlassian adds node types without notice, so any is accepted. */
export const AdfNode: z.ZodType<AdfNode> = z.object({
  type: z.string().catch('unknown'),
  text: z.string().optional().catch(undefined),
  attrs: Attrs,
  marks: z
    .array(z.object({ type: z.string(), attrs: Attrs }))
    .optional()
    .catch(undefined),
  content: z
    .array(z.lazy(() => AdfNode))
    .optional()
    .catch(undefined),
});

export function documentOf(content: AdfNode[]): AdfDocument {
  return { type: 'doc', version: 1, content };
}

export function paragraph(content: AdfNode[]): AdfNode {
  return { type: 'paragraph', content };
}

/** ADF allows no empty text node, and breaks lines with a node of their own. */
export function textNodes(text: string, marks: AdfMark[] = []): AdfNode[] {
  return text
    .split('\n')
    .flatMap((line, index) => [
      ...(index > 0 ? [{ type: 'hardBreak' }] : []),
      ...(line === '' ? [] : [{ type: 'text', text: line, ...(marks.length > 0 && { marks }) }]),
    ]);
}

export function codeBlock(text: string, language: string | undefined): AdfNode {
  return {
    type: 'codeBlock',
    ...(language && { attrs: { language } }),
    content: text === '' ? [] : [{ type: 'text', text }],
  };
}

/** Empty when the attribute is absent. */
export function attr({ attrs }: AdfNode | AdfMark, name: string): string {
  const value = attrs?.[name];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function plainText(node: AdfNode): string {
  return node.type === 'hardBreak' ? '\n' : (node.text ?? (node.content ?? []).map(plainText).join(''));
}
