// The file list, and which file's diff is shown.

/** @import {Cite, Listed, Listing, Question} from "./types.js" */
import * as api from "./api.js";
import { showDiff, tally } from "./diff.js";
import { button, byId, count, el, fill } from "./dom.js";

const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const list = byId("list");
const pageSize = 200;

let check = -1;
/** @type {Promise<Listing | undefined>} */
let loading = Promise.resolve(undefined);
/** @type {Listed[]} */
let files = [];
/** @type {Question | undefined} */
let question;
let selected = -1;
let limit = pageSize;

filter.oninput = () => {
  limit = pageSize;
  drawList();
};
filter.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && matches().length) select(matches()[0]);
});

/**
 * Shows a check's change, and turns to the lines that a new question cites.
 * @param {number} nextCheck
 * @param {Question | undefined} next
 */
export async function follow(nextCheck, next) {
  if (nextCheck === check && (!next || next.id === question?.id)) return;
  if (nextCheck !== check) loading = api.files(nextCheck).catch(() => undefined);
  [check, question] = [nextCheck, next];
  const listing = await loading;
  if (!listing || check !== nextCheck || question !== next) return;
  if (files !== listing.files) drawListing(listing);
  showCite(question?.cites?.[0]);
}

/** @param {Listing} listing */
function drawListing(listing) {
  [files, limit, filter.value] = [listing.files, pageSize, ""];
  const sum = (/** @type {"added" | "deleted"} */ side) => files.reduce((n, file) => n + file[side], 0);
  fill(byId("totals"), count(files.length, "file"), tally({ added: sum("added"), deleted: sum("deleted") }));
  fill(
    byId("omissions"),
    listing.omissions && el("p", {}, `Left out: ${listing.omissions}.`),
    ...listing.notes.map((note) => el("p", {}, note)),
  );
  if (files.length === 0) fill(byId("diff"), el("p", "remark", "Every edit has already passed."));
  filter.hidden = files.length < 8;
}

/**
 * Turns to one of the question's cites or, with none, to its file.
 * @param {Cite} [cite]
 */
export function showCite(cite = question?.cites?.[0]) {
  const find = (/** @type {string | undefined} */ path) => files.findIndex((file) => file.path === path);
  select([find(cite?.path), find(question?.path)].find((i) => i >= 0) ?? 0, cite);
}

/** @param {number} step */
export function stepFile(step) {
  const shown = matches();
  if (shown.length) select(shown[(Math.max(shown.indexOf(selected), -step) + step + shown.length) % shown.length]);
}

export const focusFilter = () => filter.focus();

/**
 * @param {number} index
 * @param {Cite} [first] the cite to scroll to
 */
function select(index, first) {
  const file = files[index];
  if (!file) return;
  selected = index;
  const cites = (question?.cites ?? []).filter((cite) => cite.path === file.path);
  cites.sort((a, b) => Number(b.start === first?.start) - Number(a.start === first?.start));
  showDiff({ check, index, file, cites });

  const hadFocus = list.contains(document.activeElement);
  drawList();
  const entry = list.querySelector("[aria-current]");
  if (!(entry instanceof HTMLElement)) return;
  if (hadFocus) entry.focus({ preventScroll: true });
  // Not scrollIntoView, which in the narrow layout would move the whole page.
  const below = entry.offsetTop + entry.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, below), entry.offsetTop);
}

/** @returns {number[]} the places of the files that the filter lets through */
function matches() {
  const wanted = filter.value.trim().toLowerCase();
  return files.flatMap((file, i) => (file.path.toLowerCase().includes(wanted) ? [i] : []));
}

function drawList() {
  const all = matches();
  const shown = all.filter((index, place) => place < limit || index === selected);
  const more = () => {
    limit += 5 * pageSize;
    drawList();
  };
  list.replaceChildren(...shown.map((index) => el("li", {}, drawEntry(index))));
  if (all.length > shown.length) list.append(el("li", {}, button(count(all.length - shown.length, "more file"), more, { className: "more" })));
  if (all.length === 0) list.append(el("li", "remark", "No file matches."));
}

/** @param {number} index */
function drawEntry(index) {
  const file = files[index];
  const cut = file.path.lastIndexOf("/");
  const asked = file.path === question?.path || question?.cites?.some((cite) => cite.path === file.path);
  const isSelected = index === selected;
  return el(
    "button",
    { type: "button", className: asked ? "entry asked" : "entry", title: file.path, ariaCurrent: isSelected ? "true" : null, onclick: () => select(index) },
    el("span", { className: `status ${file.status}`, title: file.status }, file.status[0].toUpperCase()),
    el("span", "name", file.path.slice(cut + 1), cut > 0 && el("span", "folder", file.path.slice(0, cut))),
    tally(file),
  );
}
