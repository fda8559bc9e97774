// One file's diff. The server sends a few hundred lines, and gaps for the rest.

/** @import {Cite, Gap, Listed, Row} from "./types.js" */
import * as api from "./api.js";
import { button, byId, capitalise, count, el, fill } from "./dom.js";

const pane = byId("diff");

/** @typedef {{check: number, index: number, file: Listed, cites: Cite[]}} Subject */

/** @type {Subject | undefined} */
let latest;

/**
 * Shows a file, scrolled to the first of the cites.
 * @param {Subject} subject
 */
export async function showDiff(subject) {
  latest = subject;
  pane.ariaBusy = "true";
  let content;
  try {
    const rows = await api.rows(subject.check, subject.index, { cites: subject.cites });
    content = rows.length ? el("div", "rows", ...drawRows(subject, rows)) : remark(subject.file.note ?? "no line has changed");
  } catch (error) {
    content = remark(api.problemOf(error).message);
  }
  if (latest !== subject) return;
  pane.ariaBusy = "false";
  fill(byId("file"), pathOf(subject.file.path), el("span", "note", subject.file.note ?? subject.file.status), tally(subject.file));
  fill(pane, content);
  const cited = pane.querySelector(".first") ?? pane.querySelector(".cited");
  pane.scrollTop = cited instanceof HTMLElement ? cited.offsetTop - pane.clientHeight / 4 : 0;
}

/** @param {number} lines */
export const scrollDiff = (lines) => pane.scrollBy({ top: lines * 20 });

/** @param {string} text */
const remark = (text) => el("p", "remark", `${capitalise(text)}.`);

/** @param {string} path */
function pathOf(path) {
  const cut = path.lastIndexOf("/") + 1;
  return el("h2", "path", el("span", "folder", path.slice(0, cut)), path.slice(cut));
}

/** @param {{added: number, deleted: number}} lines */
export function tally({ added, deleted }) {
  return el(
    "span",
    "tally",
    added > 0 && el("span", "plus", `+${added.toLocaleString("en")}`),
    deleted > 0 && el("span", "minus", `−${deleted.toLocaleString("en")}`),
  );
}

/**
 * @param {Subject} subject
 * @param {Row[]} rows
 */
const drawRows = (subject, rows) => rows.map((row) => (row.gap ? drawGap(subject, row.gap) : drawLine(row)));

/** @param {Row} row */
function drawLine(row) {
  const spans = (row.spans ?? []).map((span) => el("span", span.class + (span.changed ? " changed" : ""), span.text));
  const line = el(
    "div",
    { "+": "line added", "-": "line deleted", " ": "line" }[row.op ?? " "],
    el("span", "number", String(row.old ?? "")),
    el("span", "number", String(row.new ?? "")),
    el("span", "sign", row.op),
    el(
      "span",
      "text",
      ...spans,
      !!row.cut && el("span", "aside", `${count(row.cut, "more character")} not shown`),
      row.unterminated && el("span", "aside", "no line break at the end"),
    ),
  );
  // A line that wraps hangs below its own start, so that nesting can still be read.
  const indent = (row.spans ?? []).map((span) => span.text).join("").match(/^[ \t]*/)?.[0] ?? "";
  line.style.setProperty("--indent", `${Math.min(indent.replaceAll("\t", "    ").length, 24)}ch`);
  line.classList.toggle("cited", !!row.cite);
  line.classList.toggle("first", row.cite === 1);
  return line;
}

/** A gap of more lines than this opens from one end at a time. */
const opensAtOnce = 60;

/**
 * @param {Subject} subject
 * @param {Gap} gap
 */
function drawGap(subject, gap) {
  const size = gap.to - gap.from;
  const label = gap.changed ? `${count(size, "more line")}, ${gap.changed.toLocaleString("en")} changed` : count(size, "unchanged line");
  const element = el("div", gap.changed ? "gap hides-changes" : "gap");

  /** @param {boolean} up */
  async function open(up) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      const rows = await api.rows(subject.check, subject.index, { from: gap.from, to: gap.to, up, cites: subject.cites });
      const fromEnd = pane.scrollHeight - pane.scrollTop;
      const drawn = drawRows(subject, rows);
      element.replaceWith(...drawn);
      if (up) pane.scrollTop = pane.scrollHeight - fromEnd;
      // Away from a button, the next Enter would send the answer.
      const rest = drawn.flatMap((row) => [...row.querySelectorAll("button")]);
      (rest.at(up ? -1 : 0) ?? pane).focus({ preventScroll: true });
    } catch (error) {
      fill(element, api.problemOf(error).message);
    }
  }

  if (size <= opensAtOnce) fill(element, button(`Show ${label}`, () => open(false)));
  else fill(element, el("span", {}, label), button("↓ Show the first", () => open(false)), button("↑ Show the last", () => open(true)));
  return element;
}
