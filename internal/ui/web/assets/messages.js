// The wording of verdicts, failures and endings.

/** @import {Ending, Outcome, Problem, State} from "./types.js" */
import { capitalise, count, el, inline, prose } from "./dom.js";

/**
 * @param {"good" | "bad" | "warn" | "plain"} tone
 * @param {string} title
 * @param {import("./dom.js").Child[]} body
 */
export const banner = (tone, title, ...body) => el("div", `banner ${tone}`, el("strong", {}, title), ...body);

/**
 * @param {Outcome} outcome
 * @param {boolean} practice
 */
export function drawOutcome({ kind, feedback }, practice) {
  const owed = practice ? "" : "That adds one question.";
  const [tone, title, sequel] = /** @type {const} */ ({
    correct: ["good", "Correct", ""],
    incorrect: ["bad", "Not quite", owed],
    explained: ["plain", "Explanation", owed],
    ambiguous: ["warn", "Say a little more", "This cost nothing, and the question is still open."],
    upheld: ["good", "Dispute upheld", "The question is withdrawn, and has cost nothing."],
    rejected: ["warn", "Dispute not upheld", ""],
  })[kind];
  return banner(tone, title, prose(feedback), sequel && el("p", "sequel", sequel));
}

/**
 * @param {Problem} problem
 * @param {string} [title]
 */
export function drawProblem({ message, advice }, title) {
  const detail = advice && el("p", "sequel", capitalise(advice));
  return title ? banner("bad", title, el("p", "detail", capitalise(message)), detail) : banner("warn", capitalise(message), detail);
}

/**
 * @param {State} state
 * @param {Ending} ending
 * @returns {["good" | "warn" | "bad", string, string]} a tone, a title, and what happens next
 */
export function endingWords(state, { kind, advisory }) {
  const goesOn = state.gitWaits ? "Git is going on by itself." : "Run your git command again, and it will go through.";
  const stopped = advisory ? "The policy is advisory, so git goes on unchecked. " : state.gitWaits ? "Git has stopped. " : "";
  const resume = "Your progress is saved: `git sphinx check` picks up from here.";
  if (state.checks[0].practice && kind !== "failed") return ["good", "Practice is over", "Nothing was recorded."];
  switch (kind) {
    case "passed":
      return ["good", "Passed", `${score(state)} ${goesOn}`];
    case "skipped":
      return ["warn", "Skipped", `The skip and its reason are in the log. ${goesOn}`];
    case "lifted":
      return ["warn", "The gate was paused", "Git is going on unchecked."];
    case "held":
      return ["warn", "Passed, and held", `${stopped}When you are ready, \`git sphinx check\` asks again whether to go on.`];
    case "paused":
      return ["warn", "Paused", stopped + resume];
    case "expired":
      return ["warn", "Time is up", stopped + resume];
    case "cancelled":
      return ["warn", "Cancelled", stopped + resume];
    case "stale":
      return ["bad", "The change has moved", `${stopped}Run your git command again to check what is there now.`];
    case "failed":
      return ["bad", "The check cannot go on", stopped + resume];
    case "lost":
      return ["bad", "Git is no longer waiting", "`git sphinx status` says where the check stands."];
  }
}

/** @param {State} state */
function score({ checks }) {
  const sum = (/** @type {"completed" | "misses"} */ field) => checks.reduce((n, check) => n + check[field], 0);
  if (sum("completed") === 0) return "";
  return `${count(sum("completed"), "question")} cleared${sum("misses") ? `, with ${count(sum("misses"), "miss", "misses")}` : ""}.`;
}

/**
 * @param {State} state
 * @param {Ending} ending
 * @param {string} unsent an answer that was typed and never graded
 */
export function drawEnding(state, ending, unsent) {
  const [tone, title, next] = endingWords(state, ending);
  return [
    el(
      "div",
      `ending ${tone}`,
      el("span", { className: "seal", ariaHidden: "true" }, { good: "✓", warn: "‖", bad: "!" }[tone]),
      el("h2", {}, title),
      ending.problem && el("p", "detail", capitalise(ending.problem.message)),
      el("p", {}, ...inline(next.trim())),
      el("p", "sequel", "You can close this tab."),
    ),
    unsent && el("h3", "eyebrow", "You had typed"),
    unsent && el("p", "given", unsent),
  ];
}
