import { html, raw } from 'hono/html';
import { LRUCache } from 'lru-cache';
import { Marked, type MarkedExtension } from 'marked';
import { unlessThrown } from '../../basics/unless-thrown.ts';
import type { Html } from '../layout.ts';

/** Some inputs take a Markdown parser quadratic time, and the page shares a process with the daemon. */
const PARSED_CHARACTERS = 50_000;
const INLINE_CHARACTERS = 5000;
/** Quotes or lists that are nested this deep leave no room for their text. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*] |\d+[.)] )){20}/m;
const LOCAL_PULL_REQUEST = /^\/tickets\/[\w%-]+\/pull-request$/;

const never = (): undefined => undefined;

/** With no HTML and no images, links only to the web, and headings that rank below the page's own. */
const SAFE: MarkedExtension = {
  breaks: true,
  tokenizer: { html: never, tag: never },
  renderer: {
    link({ href, tokens }) {
      return isWebAddress(href) || LOCAL_PULL_REQUEST.test(href) ? false : this.parser.parseInline(tokens);
    },
    image({ tokens }) {
      return this.parser.parseInline(tokens);
    },
    heading({ depth, tokens }) {
      const rank = Math.min(Math.max(depth + 1, 3), 6);
      return `<h${rank}>${this.parser.parseInline(tokens)}</h${rank}>`;
    },
  },
};

const blocks = new Marked(SAFE);
const lines = new Marked(SAFE, { tokenizer: { emStrong: never, del: never, escape: never } });

/** An open page asks for the same texts every few seconds. */
const parsed = new LRUCache<string, string | false>({
  maxSize: 2_000_000,
  sizeCalculation: (result, markdown) => String(result).length + markdown.length + 1,
  // The parser recurses, and text that is nested deeply enough exhausts the stack.
  memoMethod: (markdown) => unlessThrown(() => blocks.parse(markdown, { async: false })) ?? false,
});

export function isWebAddress(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** Text that cannot be shown as Markdown is shown as it was typed. */
export function prose(markdown: string): Html {
  const result = markdown.length <= PARSED_CHARACTERS && !TOO_DEEP.test(markdown) && parsed.memo(markdown);
  return result === false
    ? html`<pre class="typed">${markdown}</pre>`
    : html`<div class="prose">${raw(result)}</div>`;
}

/** For a message: only its code and links are marked up, since the stars and underscores of a path are no emphasis. */
export function inline(message: string): Html {
  const result =
    message.length <= INLINE_CHARACTERS && unlessThrown(() => lines.parseInline(message, { async: false }));
  return html`${result ? raw(result) : message}`;
}
