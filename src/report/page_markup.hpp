#pragma once

#include <string_view>

namespace baleen {

// A format string. Nothing from the log goes into it but {data}, which only the script reads.
constexpr std::string_view page_markup = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '{style_hash}';
  script-src '{script_hash}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Baleen report</title>
<style>{style}</style>
</head>
<body>
<header>
  <div><h1>Baleen report</h1><p id="log" class="note"></p></div>
  <label>Times in <select id="zone"></select></label>
</header>
<main>
  <noscript><p class="warning">This page needs JavaScript. It uses no network.</p></noscript>
  <p id="unreadable" class="warning" hidden></p>
  <p id="silence" class="panel" hidden>The log holds no alerts.</p>
  <div id="findings" hidden>
    <dl id="totals" class="panel"></dl>
    <section class="panel">
      <div class="heading">
        <h2>Timeline</h2><p id="scale" class="note"></p>
        <p class="legend"><span class="severity s1">High</span><span class="severity s2">Medium</span><span
          class="severity s3">Low</span></p>
      </div>
      <div id="bars" role="toolbar" aria-label="Alerts over time"></div>
      <div id="axis" class="note"></div>
    </section>
    <section class="panel half">
      <div class="heading"><h2>Top rules</h2><p id="rules-note" class="note"></p></div>
      <div class="scroll"><table>
        <thead><tr><th class="count">Alerts<th>Severity<th>SID<th>Signature</thead>
        <tbody id="rules"></tbody>
      </table></div>
    </section>
    <section class="panel half">
      <div class="heading"><h2>Top hosts</h2><p id="hosts-note" class="note"></p></div>
      <div class="scroll"><table>
        <thead><tr><th class="count">Alerts<th>Worst<th>Address<th class="count">As source<th
          class="count">As dest.</thead>
        <tbody id="hosts"></tbody>
      </table></div>
    </section>
    <section id="alerts" class="panel">
      <div class="heading">
        <h2>Alerts</h2>
        <input id="search" type="search" aria-label="Search the alerts" autocomplete="off" spellcheck="false"
          placeholder="Search: words, host:10.0.0.1, sid:2000001, -word">
        <button id="period" hidden></button>
      </div>
      <p id="bound" class="warning" hidden></p>
      <div class="heading">
        <p id="matches" class="note" role="status"></p>
        <button id="previous">Previous</button><button id="next">Next</button>
      </div>
      <div class="wide"><table>
        <thead><tr><th>Time<th>Severity<th>Rule<th>Source<th>Destination<th>Protocol<th>Details</thead>
        <tbody id="rows"></tbody>
      </table></div>
    </section>
  </div>
</main>
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
)html";

}  // namespace baleen
