// The bar at the top: every check of the operation, with its progress.

/** @import {State, Summary} from "./types.js" */
import { byId, capitalise, draw, el } from "./dom.js";
import { endingWords } from "./messages.js";

/** @param {State} state */
export function drawHeader(state) {
  const check = state.checks[state.current];
  draw(byId("checks"), [state.checks, state.current], () => state.checks.map((each) => drawCheck(each, each === check)));
  byId("pause").hidden = !!state.ending || check.held;
  byId("skip").hidden = !!state.ending || check.held || check.practice;
  byId("help").hidden = !!state.ending;
  byId("waiting").textContent = waiting(state);
  document.title = `${state.ending ? endingWords(state, state.ending)[1] : capitalise(check.title)} · git sphinx`;
}

/** @param {State} state */
function waiting({ ending, gitWaits, deadline }) {
  if (ending || !gitWaits) return "";
  const minutes = deadline ? Math.ceil((Date.parse(deadline) - Date.now()) / 60_000) : Infinity;
  return minutes > 120 ? "Git is waiting" : `Git waits ${Math.max(minutes, 1)} more min`;
}

/**
 * @param {Summary} check
 * @param {boolean} isCurrent
 */
function drawCheck(check, isCurrent) {
  const isOver = check.status === "passed" || check.status === "skipped";
  const pip = (/** @type {unknown} */ _, /** @type {number} */ i) =>
    el("i", i < check.completed ? "done" : i === check.completed && isCurrent && !isOver ? "now" : "");
  return el(
    "li",
    { ariaCurrent: isCurrent ? "step" : null },
    el("span", "title", capitalise(check.title)),
    el("span", { className: "pips", ariaHidden: "true" }, ...Array.from({ length: Math.min(check.total, 12) }, pip)),
    el("span", "progress", isOver ? check.status : `${check.completed} of ${check.total}`),
  );
}
