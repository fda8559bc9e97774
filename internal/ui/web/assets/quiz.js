// The quiz pane. It shows one scene at a time, chosen from the state.

/** @import {Outcome, Question, State} from "./types.js" */
/** @import {Child} from "./dom.js" */
import { act, answer, dispute, explain, isBusy, secondsToCool, sending } from "./actions.js";
import { isAsking } from "./dialogs.js";
import { button, byId, count, draw, el } from "./dom.js";
import { follow } from "./files.js";
import { memory, remember } from "./memory.js";
import { banner, drawEnding, drawOutcome, drawProblem } from "./messages.js";
import { drawClosed, drawQuestion, focusAnswer, lockAnswer } from "./question.js";

/**
 * @typedef {object} Scene
 * @property {string} key changes when the card must be drawn anew
 * @property {() => Child[]} card
 * @property {Control[]} controls the first is the one that Enter presses
 * @property {Question} [question] what the diff should show
 * @property {number} [check]
 *
 * @typedef {{id: string, label: string, run: () => unknown, off?: boolean}} Control
 */

/** Buttons and forms outlive the state that they were drawn for, so they read this. */
let latest = /** @type {State} */ ({});

/** @param {State} state */
export function drawQuiz(state) {
  latest = state;
  if (memory.draft && memory.question === state.last?.question?.id && memory.question !== state.question?.id) remember({ draft: "" });
  const scene = sceneOf(state);
  follow(scene.check ?? state.current, scene.question);

  const outcome = outcomeOf(state);
  if (draw(byId("outcome"), outcome?.turn, () => [outcome && drawOutcome(outcome, state.checks[outcome.check].practice)])) {
    byId("announcer").textContent = byId("outcome").innerText;
    byId("quiz").scrollTop = 0;
  }
  const isNew = draw(byId("card"), scene.key, scene.card);
  lockAnswer(isBusy(state));
  draw(byId("notice"), [!state.ending && [sending.problem, state.failure, scene.key, secondsToCool(state) > 0, orphan(state)]], () => notices(state));
  drawControls(scene.controls);

  if (isNew && !isAsking() && document.activeElement?.id !== "filter") {
    if (scene.key.startsWith("question")) focusAnswer();
    else byId("actions").querySelector("button")?.focus({ preventScroll: true });
  }
}

/**
 * @param {State} state
 * @returns {Scene}
 */
function sceneOf(state) {
  const { ending, last, question } = state;
  if (ending) return { key: "ending", card: () => drawEnding(state, ending, unsent()), controls: [], check: shownCheck };
  if (last && isUnread(state, last)) return reviewScene(state, last);
  shownCheck = state.current;
  if (state.checks[state.current].held) return heldScene(state);
  return question ? questionScene(state, question) : writingScene(state);
}

/** The diff stays where it is at the end, since no other can be fetched. */
let shownCheck = 0;

/**
 * A miss stays up, beside its lines, until the person has read why.
 * @param {State} state
 * @param {Outcome} last
 */
function isUnread(state, last) {
  const isMiss = ["incorrect", "explained"].includes(last.kind) || (last.kind === "rejected" && last.question?.id !== state.question?.id);
  return isMiss && last.turn > memory.read && last.check === state.current;
}

/** @type {{turn: number, question?: string}} the question that the last outcome is shown above */
let above = { turn: 0 };

/**
 * An outcome goes once it is read, or once the check moves on without it.
 * @param {State} state
 */
function outcomeOf({ last, question, ending, judging, failure }) {
  if (!last || last.turn <= memory.read) return undefined;
  if (ending) return ending.kind === "passed" && last.feedback && last.turn === latest.turn ? last : undefined;
  if (isUnread(latest, last)) return last;
  if (above.turn !== last.turn || !above.question) above = { turn: last.turn, question: question?.id };
  return (question?.id ?? above.question) === above.question && !judging && !(failure && question) ? last : undefined;
}

/** @returns {string} what was typed and never graded; picked choices are not worth keeping */
const unsent = () => (/[^\d,\s]/.test(memory.draft) ? memory.draft : "");

/**
 * @param {State} state
 * @returns {string} what was typed for a question that was closed elsewhere
 */
const orphan = ({ question }) => (memory.question === question?.id ? "" : unsent());

/**
 * @param {State} state
 * @param {Question} question
 * @returns {Scene}
 */
function questionScene(state, question) {
  const { completed, total } = state.checks[state.current];
  const [busy, cooling] = [isBusy(state), secondsToCool(state)];
  const labels = { answer: "Grading…", explain: "Explaining…", dispute: "Judging the dispute…" };
  const label = state.judging ? labels[state.judging] : cooling ? `Answer in ${clock(cooling)}` : state.failure ? "Try again" : "Answer";
  const heading = document.querySelector("#card .count");
  const number = `Question ${Math.min(completed + 1, total)} of ${total}`;
  if (heading && !state.judging) heading.textContent = number;
  return {
    key: `question ${question.id}`,
    question,
    card: () => drawQuestion(question, number, () => answer(latest)),
    controls: [
      { id: "send", label, run: () => answer(latest), off: busy || cooling > 0 },
      ...builtinOffer(state),
      { id: "explain", label: "Explain", run: () => explain(latest), off: busy || cooling > 0 },
      { id: "dispute", label: "Dispute", run: () => dispute(latest, question.id), off: busy },
      ...missDispute(state, "dispute-miss", "Dispute the miss"),
    ],
  };
}

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/**
 * @param {State} state
 * @returns {Control[]}
 */
function builtinOffer({ failure, canUseBuiltin }) {
  return failure && canUseBuiltin ? [{ id: "builtin", label: "Use the built-in examiner", run: () => act(latest, "builtin") }] : [];
}

/**
 * @param {State} state
 * @param {string} id
 * @param {string} label
 * @returns {Control[]}
 */
function missDispute(state, id, label) {
  return state.disputable ? [{ id, label, run: () => dispute(latest, latest.disputable ?? ""), off: isBusy(state) }] : [];
}

/**
 * @param {State} state
 * @param {Outcome} last
 * @returns {Scene}
 */
function reviewScene(state, last) {
  const next = () => {
    remember({ read: last.turn });
    drawQuiz(latest);
  };
  const isDisputable = state.disputable === last.question?.id;
  return {
    key: `review ${last.turn}`,
    question: last.question,
    card: () => drawClosed(last),
    controls: [
      { id: "next", label: state.judging ? "Judging the dispute…" : "Next question", run: next, off: !!state.judging },
      ...(isDisputable ? missDispute(state, "dispute", "Dispute") : []),
    ],
  };
}

/**
 * @param {State} state
 * @returns {Scene}
 */
function writingScene(state) {
  if (state.failure) {
    const retry = { id: "retry", label: "Try again", run: () => act(latest, "retry") };
    return { key: "failure", card: () => [], controls: [retry, ...builtinOffer(state)] };
  }
  const card = () => [
    el("div", { className: "ending", role: "status" }, el("span", "spinner"), el("h2", {}, "Writing a question"), el("p", {}, "The check is open-book. Read the change meanwhile.")),
  ];
  return { key: "writing", card, controls: [] };
}

/**
 * @param {State} state
 * @returns {Scene}
 */
function heldScene(state) {
  const { title, misses } = state.checks[state.current];
  const passed = misses ? `You passed, with ${count(misses, "miss", "misses")}.` : "You passed.";
  return {
    key: `held ${state.current}`,
    card: () => [el("div", "ending good", el("span", "seal", "?"), el("h2", {}, "Go on?"), el("p", {}, `${passed} The ${title} waits for your word.`))],
    controls: [
      { id: "release", label: "Go on", run: () => act(latest, "release") },
      { id: "hold", label: "Not yet", run: () => act(latest, "pause") },
    ],
  };
}

/** @param {State} state */
function notices(state) {
  if (state.ending) return [];
  const isReview = state.last && isUnread(state, state.last);
  const title = state.question ? "Not graded. Your answer is kept" : "The examiner wrote no question";
  const wayOut = state.checks[state.current].practice ? "" : " If it cannot wait, choose Skip above.";
  return [
    state.failure && !isReview && drawProblem(state.failure, title),
    secondsToCool(state) > 0 && banner("warn", "Time to read", el("p", {}, `Answers are taken again after a cool-down. Go through the change meanwhile.${wayOut}`)),
    orphan(state) && banner("plain", "That question is no longer open. You had typed:", el("p", "detail", orphan(state))),
    sending.problem && drawProblem(sending.problem),
  ];
}

/**
 * Buttons are kept while only their label or state changes, so focus stays.
 * @param {Control[]} controls
 */
function drawControls(controls) {
  const ids = controls.map((control) => control.id);
  const classOf = (/** @type {number} */ i) => (i === 0 ? "primary" : ["builtin", "hold"].includes(ids[i]) ? "" : "quiet");
  draw(byId("actions"), ids, () => ids.map((id, i) => button("", () => {}, { id, className: classOf(i) })));
  for (const { id, label, run, off } of controls) {
    // The second half of a double click lands on the button that the first has put there.
    const onclick = (/** @type {MouseEvent} */ event) => void (event.detail < 2 && run());
    Object.assign(byId(id), { textContent: label, ariaDisabled: String(!!off), onclick: off ? null : onclick });
  }
}
