/** The page's style sheet. The content security policy forbids `style` attributes, so sized elements are SVG. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f7f7f8, #101215);
  --card: light-dark(#ffffff, #171a1f);
  --well: light-dark(#f4f5f7, #111317);
  --line: light-dark(#e2e4e9, #292e36);
  --text: light-dark(#1b1f27, #e3e6eb);
  --muted: light-dark(#5c6472, #98a1af);
  --green: light-dark(#16733c, #5bc68a);
  --red: light-dark(#bd2530, #f5827f);
  --orange: light-dark(#a84a08, #f0a060);
  --yellow: light-dark(#805b00, #e0bb5c);
  --blue: light-dark(#2a5cc0, #84aef7);
  --grey: light-dark(#c3c8d1, #4a525f);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
[data-theme="light"] { color-scheme: light; }
[data-theme="dark"] { color-scheme: dark; }
.passed, .expected, .server { --tone: var(--green); }
.failed, .actual { --tone: var(--red); }
.error { --tone: var(--orange); }
.warning { --tone: var(--yellow); }
.note, .client { --tone: var(--blue); }
.skipped { --tone: var(--muted); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 1080px; margin: 0 auto; padding: 0 24px 64px; background: var(--page); color: var(--text);
  font: 14px/1.5 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere;
}
p, pre, ul, ol { margin: 0; padding: 0; list-style: none; }
b, strong, th { font-weight: 600; }
code, pre { font: 12px/1.6 var(--mono); }
a { color: var(--blue); }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px; }
h2 { margin: 32px 0 10px; font-size: 15px; font-weight: 600; }
button, input {
  padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: var(--muted); font: inherit; font-size: 13px;
}
button { cursor: pointer; }
button:hover, button[aria-pressed="true"] { border-color: var(--muted); color: var(--text); }
.muted { color: var(--muted); font-weight: 400; }

header { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 20px; padding: 14px 0; }
.brand { margin-right: auto; font-weight: 600; }
nav { display: flex; flex-wrap: wrap; gap: 4px 18px; font-size: 13px; }
nav a { color: var(--muted); text-decoration: none; }
nav a:hover { color: var(--text); }

.verdict { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 20px; padding-top: 22px; }
h1 { display: flex; align-items: center; gap: 10px; margin: 0; color: var(--tone); font-size: 28px; font-weight: 650; letter-spacing: -0.02em; }
h1 .mark { margin: 0; font-size: 26px; }
.reason { box-sizing: border-box; width: 100%; color: var(--red); }
.meter { width: 100%; height: 6px; border-radius: 3px; }
rect { fill: var(--tone); }
rect.skipped { fill: var(--grey); }

.mark { position: relative; flex: none; align-self: start; width: 1em; height: 1em; margin-top: 3px; border-radius: 50%; background: var(--tone); font-size: 15px; }
h1 .mark { align-self: center; }
.mark::before, .mark::after { position: absolute; inset: 0; width: 0.134em; height: 0.56em; margin: auto; background: var(--card); }
.mark::before, .mark.failed::after, .mark:is(.error, .warning)::after { content: ""; }
.mark.passed::before { width: 0.18em; height: 0.38em; border: solid var(--card); border-width: 0 0.11em 0.11em 0; background: none; transform: translateY(-0.04em) rotate(45deg); }
.mark.failed::before { transform: rotate(45deg); }
.mark.failed::after { transform: rotate(-45deg); }
.mark:is(.error, .warning)::before { height: 0.34em; transform: translateY(-0.11em); }
.mark:is(.error, .warning)::after { height: 0.134em; transform: translateY(0.22em); }
.mark.skipped::before { transform: rotate(90deg); }
.pill { padding: 1px 8px; border-radius: 10px; background: color-mix(in srgb, var(--tone) 11%, var(--card)); color: var(--tone); font-size: 12px; font-weight: 500; white-space: nowrap; }
.level { flex: none; width: 66px; text-align: center; }
.tag { padding: 1px 6px; border: 1px solid var(--line); border-radius: 4px; background: var(--well); }
.message .tag { margin-right: 4px; }
.unused { border-style: dashed; border-color: var(--grey); background: none; color: var(--muted); }

.card { margin-bottom: 10px; overflow: clip; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.row { position: relative; display: flex; align-items: baseline; gap: 2px 10px; padding: 6px 32px 6px 14px; color: inherit; text-decoration: none; }
.card > summary, .suite > summary { padding-block: 10px; }
summary { cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary.row:hover, a.row:hover { background: var(--well); }
summary::after { content: ""; position: absolute; width: 6px; height: 6px; border: solid var(--muted); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg); }
[open] > summary::after { transform: translateY(-2px) rotate(45deg); }
summary.row::after { top: calc(50% - 3px); right: 15px; }
.title { flex: 1; min-width: 0; }
.title b { margin-right: 4px; }
.suite[open] > summary { background: var(--well); }
.test b { font-weight: 500; }
.aside { max-width: 45%; color: var(--muted); font-size: 12px; }
.time { flex: none; min-width: 52px; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right; }
.suite + .suite, .test, .finding + .finding { border-top: 1px solid var(--line); }
/* Only long lists: what is not drawn is also missing from a screenshot of the whole page. */
.suite:nth-child(n + 20) .test, .test:nth-child(n + 100), .failure:nth-child(n + 100):not([open]) { content-visibility: auto; contain-intrinsic-size: auto 21px; }
.card .suite details.test[data-status] { contain-intrinsic-size: auto 33px; }
.finding > summary, .finding.row { padding-block: 8px; }
:target { scroll-margin-top: 16px; }
#overview { margin-top: 16px; }
.part b { flex: none; width: 112px; }
.part + .part { border-top: 1px solid var(--line); }
.gaps { display: grid; gap: 10px; padding: 12px 14px; }
#overview > p { margin-block: 10px; }
#overview > h2 { margin-top: 22px; }
.card:target { border-color: var(--blue); }
.test:target { box-shadow: inset 2px 0 var(--blue); }

.body, .explanation { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
.body { padding: 4px 16px 14px 39px; }
.failure > .body { padding-top: 14px; border-top: 1px solid var(--line); }
.finding > .body { padding-left: 90px; }
.explanation + .explanation { margin-top: 4px; padding-top: 14px; border-top: 1px solid var(--line); }
.message, .help { white-space: pre-wrap; }
.help { padding-left: 10px; border-left: 2px solid var(--blue); }
.help strong { margin-right: 4px; color: var(--blue); }
.label { margin-bottom: 3px; color: var(--muted); font-size: 12px; }
.reference { font-size: 12px; }
pre { padding: 7px 10px; border-radius: 6px; background: var(--well); white-space: pre-wrap; tab-size: 4; }
.values { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 10px; }
.line { display: block; }
.source { overflow-x: auto; white-space: pre; }
.source b { font-weight: 400; color: var(--red); }
.gutter { margin-right: 14px; color: var(--muted); user-select: none; }
.carets { color: var(--red); line-height: 1; user-select: none; }
.unseen { visibility: hidden; }
.diff { padding-inline: 0; }
.diff .line { padding-inline: 10px; }
.expected, .actual { background: color-mix(in srgb, var(--tone) 8%, var(--card)); color: var(--tone); }
.held li { display: flex; gap: 8px; font-size: 13px; }
.held .mark { margin-top: 4px; font-size: 12px; }
.fold > summary { position: relative; width: fit-content; padding: 2px 4px 2px 16px; color: var(--muted); font-size: 13px; }
.fold > summary:hover { color: var(--text); }
.fold > summary::after { top: 9px; left: 1px; }
.fold > :not(summary) { margin: 6px 0 8px 16px; }
.fold + .fold { margin-top: -10px; }
.frames li { display: grid; grid-template-columns: 56px 72px minmax(0, 1fr); align-items: baseline; gap: 10px; padding: 4px 0; border-top: 1px solid var(--line); }
.frames code { white-space: pre-wrap; }
.client, .server { color: var(--tone); font-size: 12px; }

#filters { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; margin-bottom: 10px; }
#filters button { text-transform: capitalize; }
#filters output { margin: 0 4px 0 auto; font-size: 12px; }
#filters input { width: 240px; color: var(--text); }

.latency { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); gap: 16px 32px; padding: 14px 16px; }
.latency .row { margin-inline: -6px; padding: 3px 6px; border-radius: 4px; }
.latency .title { overflow: hidden; font-size: 13px; text-overflow: ellipsis; white-space: nowrap; }
.chart { display: block; width: 100%; height: 168px; margin-top: 8px; overflow: visible; }
.chart text { fill: var(--muted); font-size: 11px; }
.chart .figure { fill: var(--text); font-weight: 600; paint-order: stroke; stroke: var(--card); stroke-width: 5px; }
.bar { fill: color-mix(in srgb, var(--blue) 60%, var(--card)); }
.axis { stroke: var(--grey); }
.marker { stroke: var(--muted); stroke-dasharray: 2 3; pointer-events: none; }

.load { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 20px 32px; padding: 14px 16px; }
.whole { grid-column: 1 / -1; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(124px, 1fr)); gap: 12px; }
.tiles b { font-size: 19px; font-variant-numeric: tabular-nums; }
.tiles .label { margin: 0; }
.p50 { --tone: var(--blue); }
.p99 { --tone: var(--orange); }
.max { --tone: var(--grey); }
.series { stroke: var(--tone); stroke-width: 2; stroke-linecap: round; }
.key::before { content: ""; display: inline-block; width: 10px; height: 3px; margin: 0 5px 3px 14px; background: var(--tone); }
.grid { stroke: var(--muted); stroke-opacity: 0.25; pointer-events: none; }
.scale { paint-order: stroke; stroke: var(--card); stroke-width: 3px; }
.card.operations { overflow-x: auto; }
.operations th { border-top: 0; }
.operations :is(th, td) + :is(th, td) { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap; }

.coverage .meter { flex: none; align-self: center; width: 96px; }
.scroll { overflow-x: auto; }
table { width: 100%; min-width: 620px; border-collapse: collapse; font-size: 13px; }
th, td { padding: 6px 14px; border-top: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { color: var(--muted); font-size: 12px; font-weight: 500; }
th, td:first-child { white-space: nowrap; }
td .tag { display: inline-block; padding-block: 0; }

.matrix :is(th, td) { padding-inline: 8px; text-align: center; vertical-align: middle; white-space: nowrap; }
.matrix :is(th, td):first-child { padding-left: 14px; text-align: left; }
.matrix :is(th, td):last-child { padding-right: 14px; font-variant-numeric: tabular-nums; text-align: right; }
.matrix .row { padding: 10px 14px; }
.matrix .name { display: flex; gap: 8px; }
.matrix .mark { align-self: center; margin: 0; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; padding: 10px 14px; border-top: 1px solid var(--line); font-size: 12px; }
.views .fold + .fold { margin-top: 0; }

.shots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); gap: 12px; align-items: start; }
.shots figure { margin: 0; overflow: hidden; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.shots figcaption { padding: 8px 14px; border-bottom: 1px solid var(--line); }
.shots img { display: block; max-width: 100%; }

@media (max-width: 680px) {
  body { padding-inline: 12px; }
  nav { order: 1; width: 100%; }
  .row { flex-wrap: wrap; }
  .aside { order: 1; width: 100%; max-width: none; padding-left: 25px; }
  .finding .aside { padding-left: 76px; }
  .coverage .aside { padding-left: 0; }
  .body, .finding > .body { padding-inline: 14px; }
  .latency, .load { grid-template-columns: minmax(0, 1fr); }
  .frames li { grid-template-columns: auto 1fr; gap: 0 10px; }
  .frames code { grid-column: 1 / -1; }
  .frames .time { text-align: left; }
  #filters input { width: 100%; }
}
`;
