// The keyboard. The list that the person sees is in index.html.

import { isAsking, showKeys } from "./dialogs.js";
import { scrollDiff } from "./diff.js";
import { byId } from "./dom.js";
import { focusFilter, showCite, stepFile } from "./files.js";
import { focusAnswer, toggleChoice } from "./question.js";

/** @param {string} selector */
function press(selector) {
  const button = document.querySelector(selector);
  if (button instanceof HTMLElement && !button.hidden) button.click();
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  a: focusAnswer,
  c: () => showCite(),
  j: () => scrollDiff(3),
  k: () => scrollDiff(-3),
  "]": () => stepFile(1),
  "[": () => stepFile(-1),
  "/": focusFilter,
  e: () => press("#explain"),
  d: () => press("#dispute"),
  p: () => press("#pause"),
  s: () => press("#skip"),
  "?": showKeys,
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  const withAltGr = event.ctrlKey && event.altKey; // how many layouts type [ and ]
  if (isAsking() || event.defaultPrevented || event.metaKey || (event.ctrlKey && !withAltGr) || !(target instanceof Element)) return;

  let run = /^[1-9]$/.test(key) && !event.altKey ? () => toggleChoice(Number(key)) : undefined;
  if (target.matches("textarea, input[type=search]")) {
    run = key === "Escape" ? () => byId("diff").focus({ preventScroll: true }) : undefined;
  } else if (key === "Enter" && event.repeat) {
    run = () => {}; // a key held down must not run through the feedback
  } else if (key === "Enter" && !target.matches("button")) {
    run = () => press("#actions .primary");
  } else if (!event.altKey || !/^[a-z]$/.test(key)) {
    run ??= shortcuts[key];
  }
  if (!run) return;
  event.preventDefault();
  run();
}
