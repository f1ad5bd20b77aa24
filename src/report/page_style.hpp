#pragma once

#include <string_view>

namespace baleen {

constexpr std::string_view page_style = R"css(
:root {
  color-scheme: light dark;
  --page: #f4f6f8; --panel: #fff; --ink: #1b2430; --faint: #586574; --line: #dce2e8; --hover: #eaf0f6;
  --link: #0b5cad; --warning: #fff4d6; --s1: #c62f3b; --s2: #e59a1c; --s3: #5b8fc4;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11161c; --panel: #1a212a; --ink: #e3e9ef; --faint: #9aa8b7; --line: #303b48; --hover: #263140;
    --link: #82bbf7; --warning: #3b3217; --s1: #f0616d; --s2: #e8b04c; --s3: #5585b8;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
body {
  max-width: 100rem; margin: 0 auto; padding: 1.25rem;
  background: var(--page); color: var(--ink); font: 0.875rem/1.45 system-ui, sans-serif;
}
h1, h2, p, dl, dd { margin: 0; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1rem; }
header, .heading { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 0.75rem; margin-bottom: 0.6rem; }
header { justify-content: space-between; margin-bottom: 1rem; }
.heading .note { flex: 1; }
.note, dt, th { color: var(--faint); }
.note, .text, dd, #hosts button { overflow-wrap: anywhere; }
.panel {
  min-width: 0; padding: 0.9rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel);
}
.warning { margin-bottom: 0.75rem; padding: 0.5rem 0.75rem; border-radius: 6px; background: var(--warning); }

#findings { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
#findings > * { grid-column: 1 / -1; }
@media (min-width: 70rem) { #findings > .half { grid-column: auto; } }
#totals { display: flex; flex-wrap: wrap; gap: 0.5rem 3rem; }
#totals dd { font-size: 1.25rem; font-weight: 600; }

button, input, select {
  padding: 0.3rem 0.6rem; border: 1px solid var(--faint); border-radius: 6px;
  background: var(--panel); color: inherit; font: inherit;
}
button, summary { cursor: pointer; }
button[aria-disabled="true"] { opacity: 0.45; cursor: default; }
button.link { padding: 0; border: 0; background: none; color: var(--link); text-align: left; user-select: text; }
button.link:hover { text-decoration: underline; }
#search { flex: 1; min-width: 12rem; }
::placeholder { color: var(--faint); }

.s1 { --severity: var(--s1); }
.s2 { --severity: var(--s2); }
.s3 { --severity: var(--s3); }
.severity { white-space: nowrap; }
.severity::before {
  content: ""; display: inline-block; width: 0.65em; height: 0.65em; margin-right: 0.4em; border-radius: 2px;
}
.severity::before, #bars span { background: var(--severity); print-color-adjust: exact; forced-color-adjust: none; }
.legend { display: flex; gap: 1rem; }
#bars { display: flex; height: 9rem; border-top: 1px dashed var(--line); border-bottom: 1px solid var(--faint); }
#bars > * { flex: 1; min-width: 0; }
#bars button { display: flex; flex-direction: column-reverse; padding: 0; border: 0; border-radius: 0; }
#bars button:hover, #bars [aria-pressed="true"], tbody tr:hover { background: var(--hover); }
#bars [aria-pressed="true"] { box-shadow: 0 3px var(--link); }
#bars span { width: 86%; min-height: 2px; margin: 0 auto; }
#axis { display: flex; justify-content: space-between; gap: 1rem; margin-top: 0.3rem; }

.scroll { max-height: 20rem; overflow: auto; scroll-padding-top: 2rem; }
.wide { overflow-x: auto; }
.wide table { min-width: 80rem; table-layout: fixed; }
.wide th:nth-child(1) { width: 14.5rem; }
.wide th:is(:nth-child(2), :nth-child(6)) { width: 6rem; }
.wide th:is(:nth-child(4), :nth-child(5)) { width: 11.5rem; }
.wide th:last-child { width: 23%; }
table { width: 100%; border-spacing: 0; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.5rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { position: sticky; top: 0; background: var(--panel); font-weight: 600; white-space: nowrap; }
.count { width: 1%; text-align: right; white-space: nowrap; }
.time, .sid { white-space: nowrap; }
/* Clipped, so that stacked accents cannot paint over other rows. */
.text { overflow: hidden; }
summary { overflow: hidden; outline-offset: -2px; text-overflow: ellipsis; white-space: nowrap; }
details dl { display: grid; grid-template-columns: auto 1fr; gap: 0 0.6rem; margin-top: 0.3rem; }
)css";

}  // namespace baleen
