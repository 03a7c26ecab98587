import { html } from 'hono/html';

export type Html = ReturnType<typeof html>;

/** What every page shows of the daemon as a whole. */
export interface Surround {
  isPaused: boolean;
  isFailing: boolean;
  buttons: Html;
  banners: Html[];
}

/** The shell of every page. One that is `live` is kept up to date by the page's script. */
export function layout(
  title: string,
  content: Html,
  { live = false, surround }: { live?: boolean; surround?: Surround } = {},
): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Lanekeeper</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/page.css" />
        <script type="module" src="/assets/live.js"></script>
      </head>
      <body ${live && 'data-live'}>
        <a class="skip" href="#main">Skip to the content</a>
        <header id="top">
          <a class="brand" href="/"><img src="/assets/icon.svg" alt="" />Lanekeeper</a>
          <nav><a href="/">Overview</a> <a href="/tickets">All tickets</a></nav>
          ${surround?.buttons}
        </header>
        <div class="notices">
          <p id="stale" class="warn" role="status" hidden></p>
          <p id="failed" class="bad" role="alert" hidden></p>
        </div>
        <main id="main">${surround?.banners} ${content}</main>
      </body>
    </html>`;
}
