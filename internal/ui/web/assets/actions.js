// What the person can do. Each action quotes the state that it was begun in, and
// the server refuses it if that has passed.

/** @import {Problem, State} from "./types.js" */
import * as api from "./api.js";
import { confirm } from "./dialogs.js";
import * as form from "./question.js";

/**
 * The action in flight, and why the last one was refused.
 * @type {{name: string, problem?: Problem, onchange: () => void}}
 */
export const sending = { name: "", onchange() {} };

/**
 * @param {State} state
 * @param {string} name
 * @returns {Promise<boolean>} whether it was carried out
 */
export async function act(state, name, question = "", text = "") {
  Object.assign(sending, { name, problem: undefined });
  sending.onchange();
  try {
    await api.send({ name, turn: state.turn, check: state.current, question, text });
  } catch (error) {
    sending.problem = api.problemOf(error);
  }
  sending.name = "";
  sending.onchange();
  return !sending.problem;
}

/** @param {State} state */
export const isBusy = (state) => !!state.judging || !!sending.name;

/** @param {State} state */
export const secondsToCool = (state) => (state.coolUntil ? Math.max(Math.ceil((Date.parse(state.coolUntil) - Date.now()) / 1000), 0) : 0);

/** @param {State} state */
export function answer(state) {
  if (!state.question || isBusy(state) || secondsToCool(state)) return;
  if (form.objection()) {
    sending.problem = { message: form.objection(), advice: "" };
    sending.onchange();
  } else {
    act(state, "answer", state.question.id, form.answer());
  }
}

/** @param {State} state */
export async function explain(state) {
  const cost = state.checks[state.current].practice ? "" : " It counts as a miss, so it adds one question.";
  const ask = { title: "Show the explanation?", text: `This closes the question.${cost}`, yes: "Explain" };
  if ((await confirm(ask)) !== undefined) act(state, "explain", state.question?.id);
}

/** The reason of a dispute that could not be judged, kept for the next try. */
let unjudged = "";

/**
 * @param {State} state
 * @param {string} question
 */
export async function dispute(state, question) {
  const reason = await confirm({
    title: question === state.question?.id ? "Dispute this question" : "Dispute the miss",
    text: "The examiner judges it afresh. A bad question is replaced, and a wrong miss taken back.",
    yes: "Dispute",
    reason: "What is wrong with it?",
    draft: unjudged,
  });
  if (reason !== undefined) unjudged = (await act(state, "dispute", question, reason)) ? "" : reason;
}

/** @param {State} state */
export async function skip(state) {
  const reason = await confirm({
    title: "Skip this check?",
    text: `The ${state.checks[state.current].title} goes on unchecked. That is logged with your reason, and is not a pass.`,
    yes: "Skip",
    reason: "Why can it not wait?",
  });
  if (reason !== undefined) act(state, "skip", "", reason);
}

/** @param {State} state */
export async function pause(state) {
  const text = `${state.gitWaits ? "Git stops waiting, and this" : "This"} page closes. The questions that you have cleared stay cleared.`;
  if ((await confirm({ title: "Leave it for later?", text, yes: "Pause" })) !== undefined) act(state, "pause");
}
