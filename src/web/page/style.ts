export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="7" fill="#2459c9"/>
<path d="M7 26 11 6M25 26 21 6M16 6v3m0 4v4m0 4v5" stroke="#fff" stroke-width="2.5" stroke-linecap="round"/>
</svg>`;

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --sunk: #f1f3f6; --line: #dadee5; --ink: #1b212b; --quiet: #586273;
  --good: #17703c; --bad: #b82a26; --warn: #8a5700; --busy: #2459c9;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --card: #1a2029; --sunk: #12171e; --line: #303947; --ink: #e4e8ee; --quiet: #9da8b8;
    --good: #5ecb8a; --bad: #ff8d86; --warn: #e9b852; --busy: #84aeff;
  }
}
.good { --tone: var(--good) } .bad { --tone: var(--bad) } .warn { --tone: var(--warn) }
.busy { --tone: var(--busy) } .plain, .ahead { --tone: var(--quiet) }

* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 76rem; margin: auto; padding: 0 1rem 3rem }
h1 { font-size: 1.45rem; line-height: 1.25; margin: 1.5rem 0 .6rem }
h2 { font-size: 1rem; margin: 1.5rem 0 .5rem }
h3, h4, h5, h6 { font-size: .92rem; margin: 1rem 0 .25rem }
p { margin: .4rem 0 }
a { color: var(--busy) }
code, pre { font: .8rem/1.5 var(--mono) }
pre { margin: 0; white-space: pre-wrap }
time, .quiet, .count, .empty { color: var(--quiet) }
time { white-space: nowrap; font-variant-numeric: tabular-nums }
p.quiet, .facts, summary .quiet, summary time { font-size: .87rem }
:focus-visible { outline: 2px solid var(--busy); outline-offset: 2px }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }

.top { display: flex; align-items: center; gap: 1.5rem; padding: .7rem max(1rem, 50% - 37rem); background: var(--card); border-bottom: 1px solid var(--line) }
.top a { color: var(--quiet); text-decoration: none }
.top .brand { display: flex; align-items: center; gap: .5rem; color: var(--ink); font-weight: 650 }
.brand img { width: 1.5rem; height: 1.5rem }
#stale { position: sticky; top: 0; z-index: 1; margin: 0; padding: .5rem 1rem; text-align: center; background: var(--warn); color: var(--card) }
.split { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0 1.5rem }
@media (min-width: 56rem) { .split { grid-template-columns: minmax(0, 1fr) 20rem } }

.card { margin: 0 0 .5rem; padding: .7rem .9rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px }
#steer, #agents { margin-top: 1rem }
.banner, p[role=alert] { margin: 1rem 0 0; padding: .6rem .9rem; border-radius: 8px; border-left: 4px solid var(--tone, var(--bad)); background: color-mix(in srgb, var(--tone, var(--bad)) 11%, var(--card)) }
.badge { padding: .08rem .5rem; border-radius: 1rem; font-size: .75rem; font-weight: 600; white-space: nowrap; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, var(--card)) }
.count { margin-left: .25rem; font-weight: 400 }
.empty { margin: 0; padding: .6rem .9rem; border: 1px dashed var(--line); border-radius: 8px }
.card .empty { margin-top: .5rem }
.figure { font-size: 1.5rem; font-weight: 650 }
.line, .facts, .actions { display: flex; flex-wrap: wrap; align-items: center; gap: .2rem .75rem }
.line { justify-content: space-between }
meter { display: block; width: 100%; height: 1rem }

.tickets, .timeline, .points { list-style: none }
.tickets { padding: 0 }
.tickets > li { padding: .65rem .9rem }
.tickets > li + li { border-top: 1px solid var(--line) }
.tickets p { margin: .15rem 0 0 }
.tickets a { color: inherit; text-decoration: none }
.tickets a:hover { text-decoration: underline }
.tickets a strong { margin-right: .2rem; color: var(--busy) }
.agent p { margin: .4rem 0 0; font-size: .87rem }
.pulse { display: inline-block; width: .5rem; height: .5rem; margin-right: .4rem; border-radius: 50%; background: var(--busy) }
@media (prefers-reduced-motion: no-preference) { .pulse { animation: pulse 1s alternate infinite } }
@keyframes pulse { to { opacity: .25 } }
/* Reversed, it stays at the newest line until a person scrolls. */
.output { display: flex; flex-direction: column-reverse; max-height: 20rem; padding: .5rem .7rem }
.agent .output { max-height: 9rem }
.output, .diff, .prose pre { margin: .4rem 0; overflow: auto; background: var(--sunk); border-radius: 6px }

summary { cursor: pointer }
summary.brief { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
[open] > summary.brief .quiet { display: none }
table { width: 100%; margin: .5rem 0; border-collapse: collapse; font-size: .87rem; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .25rem .4rem; border-top: 1px solid var(--line); text-align: right }
th { font-weight: 500 }
th:first-child, .prose th, .prose td, .gates td { text-align: left }
th[scope=col] { border: 0; color: var(--quiet) }
.scores tr:last-child > * { font-weight: 650 }
.short { color: var(--bad); font-weight: 650 }
.points { margin: 0; padding: 0 }
.points > li { margin: .6rem 0 }
.prose { overflow-x: auto }
.prose pre { padding: .5rem .7rem }
.prose ul, .prose ol { margin: .25rem 0; padding-left: 1.4rem }
.diff pre { width: max-content; min-width: 100%; white-space: pre }
.diff span { display: block; padding: 0 .7rem }
.added { background: color-mix(in srgb, var(--good) 15%, transparent) }
.removed { background: color-mix(in srgb, var(--bad) 15%, transparent) }
.hunk { color: var(--quiet) }
.timeline { font-size: .87rem }
.timeline li { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: .2rem 0 .2rem .7rem; border-left: 3px solid var(--tone) }
.timeline li.plain { border-color: var(--line) }
.timeline li > span { flex: 1 1 18rem }

.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)); gap: .25rem .75rem }
.plots h3 { margin: 0 }
.plots summary { font-size: .8rem; color: var(--quiet) }
svg { display: block; width: 100%; max-width: 24rem; margin: .4rem 0 }
svg text { font-size: 11px; fill: var(--quiet) }
rect { fill: var(--tone) }
rect.plain { opacity: .4 }
.rule, .track { fill: none; stroke: var(--line) }
.track { stroke-width: 2.5 }
.track.back { stroke: var(--quiet); stroke-width: 1; stroke-dasharray: 3 3; opacity: .4 }
.track.taken { stroke: var(--bad); stroke-width: 1.5; opacity: 1 }
.stop circle { fill: var(--tone) }
.stop text { font-size: 13px; fill: var(--ink) }
.ahead circle { fill: var(--card); stroke: var(--quiet) }
.ahead text { fill: var(--quiet) }
.here circle { stroke: color-mix(in srgb, var(--tone) 30%, transparent); stroke-width: 7 }
.here text { font-weight: 700; fill: var(--tone) }
.stop .status { font-size: 9.5px; font-weight: 400; fill: var(--quiet) }

label { font-weight: 600 }
form > p { margin: .9rem 0 }
input, textarea { max-width: 100%; padding: .45rem .6rem; font: inherit; color: inherit; background: var(--card); border: 1px solid var(--quiet); border-radius: 6px }
#say textarea { display: block; width: 100%; margin: .25rem 0 .5rem; resize: vertical }
form + #say { margin-top: .8rem }
button, .button { padding: .5rem 1rem; font: inherit; font-weight: 600; color: var(--card); background: var(--busy); border: 1px solid var(--busy); border-radius: 6px; cursor: pointer; text-decoration: none }
.second { color: var(--ink); background: var(--card); border-color: var(--line) }
button:hover, .button:hover { border-color: var(--ink) }
`;
