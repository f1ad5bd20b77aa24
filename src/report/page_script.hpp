#pragma once

#include <string_view>

namespace baleen {

// Text from the log enters the page only as text nodes. The page's policy refuses innerHTML and its like.
constexpr std::string_view page_script = R"js(
"use strict";
const by_id = (id) => document.getElementById(id);

// Characters that would hide, or reorder their neighbours, are spelled out.
const unseen = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const visible = (text) => text.replace(unseen, (letter) => `\\u{${letter.codePointAt(0).toString(16)}}`);
const data = JSON.parse(by_id("data").textContent, (_, value) => (typeof value === "string" ? visible(value) : value));

const rows_per_page = 100;
const severity_names = ["High", "Medium", "Low"];
const detail_labels = {
  method: "Method", hostname: "Host", url: "URL", agent: "User agent", sni: "SNI", query: "DNS query",
  sender: "Mail from", file: "File", category: "Category", action: "Action", interface: "Interface",
  packet: "Packet", flow: "Flow",
};
const view = { period: null, page: 0, matches: [] };

function element(tag, class_name, ...children) {
  const node = document.createElement(tag);
  if (class_name) node.className = class_name;
  node.append(...children);
  return node;
}

function show(id, text) {
  by_id(id).textContent = text;
  by_id(id).hidden = false;
}

const cell = (class_name, ...children) => element("td", class_name, ...children);
const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const padded = (number, width) => String(number).padStart(width, "0");
const severity_index = (severity) => (severity === 1 || severity === 2 ? severity - 1 : 2);

function severity_cell(severity) {
  const index = severity_index(severity);
  return cell("", element("span", `severity s${index + 1}`, severity_names[index]));
}

function zone_name(minutes) {
  const size = Math.abs(minutes);
  return `UTC${minutes < 0 ? "-" : "+"}${padded(Math.floor(size / 60), 2)}:${padded(size % 60, 2)}`;
}

function time_text(seconds) {
  const zone = by_id("zone").value;
  const minutes = zone === "local" ? -new Date(seconds * 1000).getTimezoneOffset() : Number(zone);
  return new Date((seconds + minutes * 60) * 1000).toISOString().slice(0, -5).replace("T", " ");
}

function duration_text(seconds) {
  const units = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]];
  const [size, unit] = units.find(([length]) => seconds % length === 0);
  return counted(seconds / size, unit);
}

// A list is one stop for Tab, and the arrow keys move within it.
function steer_by_arrows(list) {
  const buttons = [...list.querySelectorAll("button")];
  const stop_at = (chosen) => buttons.forEach((button) => (button.tabIndex = button === chosen ? 0 : -1));
  stop_at(buttons[0]);
  list.onkeydown = (event) => {
    const at = buttons.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const target = buttons[{ ...moves, Home: 0, End: buttons.length - 1 }[event.key]];
    if (!target) return;
    event.preventDefault();
    stop_at(target);
    target.focus();
  };
}

function search_button(prefix, text) {
  const button = element("button", "link", text);
  button.onclick = () => {
    by_id("search").value = prefix + text;
    choose_period(null);
    by_id("search").focus({ preventScroll: true });
    by_id("alerts").scrollIntoView();
  };
  return button;
}

function draw_totals() {
  const totals = {
    Alerts: grouped(data.alerts), Rules: grouped(data.rule_count), Hosts: grouped(data.host_count),
    First: time_text(data.first), Last: time_text(data.last),
  };
  by_id("totals").replaceChildren(...Object.entries(totals).map(
    ([name, text]) => element("div", "", element("dt", "", name), element("dd", "", text))));
}

const bar_total = ([, high, medium, low]) => high + medium + low;

function bar_button(bar, tallest) {
  const [start, ...counts] = bar;
  const button = element("button");
  const shares = counts.map((count, index) => `${grouped(count)} ${severity_names[index].toLowerCase()}`);
  button.title = `${time_text(start)}: ${counted(bar_total(bar), "alert")} (${shares.join(", ")})`;
  button.value = start;
  button.onclick = () => choose_period(view.period === start ? null : start);
  counts.forEach((count, index) => {
    if (count > 0) button.appendChild(element("span", `s${index + 1}`)).style.height = `${(100 * count) / tallest}%`;
  });
  return button;
}

function draw_timeline() {
  const bars = new Map(data.bars.map((bar) => [bar[0], bar]));
  const tallest = Math.max(...data.bars.map(bar_total));
  const start = data.bars[0][0];
  const count = Math.max(30, (data.bars.at(-1)[0] - start) / data.step + 1);
  by_id("bars").replaceChildren(...Array.from({ length: count }, (_, index) => {
    const bar = bars.get(start + index * data.step);
    return bar ? bar_button(bar, tallest) : element("div");
  }));
  steer_by_arrows(by_id("bars"));
  by_id("axis").replaceChildren(...[0, count / 2, count].map(
    (index) => element("span", "", time_text(start + index * data.step))));
  show("scale", `Each bar is ${duration_text(data.step)}; the tallest has ${counted(tallest, "alert")}`);
}

function draw_top(id, total, cells_of) {
  const entries = data[id];
  by_id(id).append(...entries.map((entry) =>
    element("tr", "", cell("count", grouped(entry.alerts)), severity_cell(entry.severity), ...cells_of(entry))));
  steer_by_arrows(by_id(id));
  if (entries.length < total) show(`${id}-note`, `${grouped(entries.length)} of ${grouped(total)}`);
}

function end_text(address, port) {
  if (port === undefined) return address;
  return address.includes(":") ? `[${address}]:${port}` : `${address}:${port}`;
}

function details_of(alert) {
  const list = element("dl");
  for (const [name, label] of Object.entries(detail_labels)) {
    if (alert[name]) list.append(element("dt", "", label), element("dd", "", alert[name]));
  }
  const address = (alert.hostname ?? "") + (alert.url ?? "");
  const gist = address || alert.sni || alert.query || alert.file || alert.sender || alert.category || "More";
  return element("details", "", element("summary", "", gist), list);
}

function alert_row(alert) {
  return element("tr", "",
    cell("time", time_text(alert.time), element("span", "note", `.${padded(alert.micros, 6)}`)),
    severity_cell(alert.severity),
    cell("text", element("bdi", "", alert.signature ?? ""), " ", element("span", "note sid", alert.sid)),
    cell("text", end_text(alert.src, alert.src_port)),
    cell("text", end_text(alert.dest, alert.dest_port)),
    cell("text", [alert.proto, alert.app_proto].filter((name) => name && name !== "failed").join(" ")),
    cell("text", details_of(alert), element("p", "note capture", alert.capture ?? "")));
}

const searched_texts = new Map();

function searched_text(alert) {
  if (!searched_texts.has(alert)) {
    const texts = Object.values(alert).filter((value) => typeof value === "string");
    texts.push(end_text(alert.src, alert.src_port), end_text(alert.dest, alert.dest_port), time_text(alert.time),
      (alert.hostname ?? "") + (alert.url ?? ""), severity_names[severity_index(alert.severity)]);
    searched_texts.set(alert, texts.join("\n").toLowerCase());
  }
  return searched_texts.get(alert);
}

function test_for(term) {
  const value = term.slice(term.indexOf(":") + 1);
  if (term.startsWith("host:")) return (alert) => alert.src === value || alert.dest === value;
  if (term.startsWith("sid:")) return (alert) => alert.sid === value;
  return (alert) => searched_text(alert).includes(term);
}

function search() {
  const terms = visible(by_id("search").value.toLowerCase().replaceAll("\t", " ")).split(" ").filter(Boolean);
  const tests = terms.map((term) => {
    const is_negated = /^-./.test(term);
    const test = test_for(is_negated ? term.slice(1) : term);
    return (alert) => test(alert) !== is_negated;
  });
  if (view.period !== null) tests.push((alert) => alert.time >= view.period && alert.time < view.period + data.step);
  view.matches = data.listed.filter((alert) => tests.every((test) => test(alert)));
  turn_to(0);
}

function choose_period(start) {
  view.period = start;
  for (const bar of by_id("bars").querySelectorAll("button")) bar.ariaPressed = Number(bar.value) === start;
  by_id("period").hidden = true;
  if (start !== null) show("period", `Clear: ${duration_text(data.step)} from ${time_text(start)}`);
  search();
}

function turn_to(page) {
  const count = view.matches.length;
  const last_page = Math.max(0, Math.ceil(count / rows_per_page) - 1);
  if (page < 0 || page > last_page) return;
  view.page = page;
  const start = page * rows_per_page;
  const alerts = view.matches.slice(start, start + rows_per_page);
  by_id("rows").replaceChildren(...alerts.map(alert_row));
  const range = `${grouped(start + 1)} to ${grouped(start + alerts.length)} of ${grouped(count)}`;
  show("matches", count === 0 ? "No listed alert matches" : range);
  // A button that is truly disabled would drop the keyboard's focus.
  by_id("previous").ariaDisabled = page === 0;
  by_id("next").ariaDisabled = page === last_page;
}

function draw_times() {
  searched_texts.clear();
  draw_totals();
  draw_timeline();
  choose_period(view.period);
}

function draw_findings() {
  by_id("findings").hidden = false;
  if (data.listed.length < data.alerts) {
    show("bound", `This table and its search hold ${grouped(data.listed.length)} of the ${grouped(data.alerts)} ` +
      "alerts, favouring the first of each rule and each host. The timeline and the counts above include them all.");
  }
  draw_top("rules", data.rule_count, (rule) => [cell("", search_button("sid:", rule.sid)),
    cell("text", rule.signature)]);
  draw_top("hosts", data.host_count, (host) => [cell("", search_button("host:", host.address)),
    cell("count", grouped(host.as_source)), cell("count", grouped(host.as_destination))]);
  draw_times();
  by_id("zone").onchange = draw_times;
  by_id("search").oninput = search;
  by_id("previous").onclick = () => turn_to(view.page - 1);
  by_id("next").onclick = () => turn_to(view.page + 1);
  by_id("period").onclick = () => {
    choose_period(null);
    by_id("search").focus();
  };
}

show("log", data.log);
if (data.zone !== 0) by_id("zone").add(new Option(`the log's zone, ${zone_name(data.zone)}`, data.zone));
by_id("zone").append(new Option("UTC", 0), new Option("this computer's zone", "local"));
by_id("zone").parentNode.hidden = data.alerts === 0;
by_id("silence").hidden = data.alerts > 0;
if (data.unreadable_lines > 0) show("unreadable", `Left out: ${counted(data.unreadable_lines, "unreadable line")}.`);
if (data.alerts > 0) draw_findings();
)js";

}  // namespace baleen
