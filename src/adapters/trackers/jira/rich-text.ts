import type { JiraConfig } from '../../../config/tracker.ts';
import { documentOf } from '../markup/adf.ts';
import { adfToMarkdown } from '../markup/adf-to-markdown.ts';
import { wikiToAdf } from '../markup/wiki-to-adf.ts';
import type { RichText } from './api/wire.ts';

export function markdownOf(text: RichText, { mentions }: Pick<JiraConfig, 'mentions'>): string {
  if (!text) return '';
  const names = new Map(Object.entries(mentions).map(([name, account]) => [account, name]));
  return adfToMarkdown(typeof text === 'string' ? documentOf(wikiToAdf(text)) : text, names);
}
