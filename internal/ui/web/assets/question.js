// A question with its answer form, and one that has been closed.

/** @import {Cite, Outcome, Question} from "./types.js" */
import { button, byId, el, inline, prose } from "./dom.js";
import { showCite } from "./files.js";
import { memory, remember } from "./memory.js";

const longestAnswer = 8000;

/**
 * @param {Question} question
 * @param {string} heading
 * @param {() => void} submit
 */
export function drawQuestion(question, heading, submit) {
  const draft = memory.question === question.id ? memory.draft : (question.draft ?? "");
  const form = el("form", { id: "form", noValidate: true }, question.kind === "text" ? drawTextBox(question, draft) : drawChoices(question, draft));
  form.oninput = () => remember({ question: question.id, draft: answer() });
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) submit();
  };
  return [...drawPrompt(question, heading), form];
}

/** @param {Outcome} outcome */
export function drawClosed({ question, answer }) {
  if (!question) return [];
  const picked = answer.split(",").map(Number);
  const choice = (/** @type {string} */ text, /** @type {number} */ i) =>
    el("li", picked.includes(i + 1) ? "choice picked" : "choice", el("kbd", {}, String(i + 1)), el("span", "label", ...inline(text)));
  return [
    ...drawPrompt(question, "The question was"),
    answer && el("h3", "eyebrow", "You answered"),
    question.kind === "text" ? answer && el("p", "given", answer) : el("ol", "choices closed", ...question.choices.map(choice)),
  ];
}

/**
 * @param {Question} question
 * @param {string} heading
 */
function drawPrompt(question, heading) {
  const examiner = question.examiner === "builtin" ? "built-in" : question.examiner;
  const cites = question.cites?.length ? question.cites : question.path ? [undefined] : [];
  const show = (/** @type {Cite | undefined} */ cite) => {
    showCite(cite);
    byId("change").scrollIntoView({ block: "nearest" }); // in one column, it is below
  };
  const chip = (/** @type {Cite | undefined} */ cite) =>
    button(nameOf(cite?.path ?? question.path, cite), () => show(cite), { className: "cite", title: "Show in the diff" });
  return [
    el("h2", "eyebrow", el("span", "count", heading), el("span", "examiner", `${examiner} examiner`)),
    el("div", { id: "prompt" }, prose(question.prompt)),
    el("p", "cites", ...cites.map(chip)),
  ];
}

/**
 * @param {string} path
 * @param {Cite} [cite]
 */
function nameOf(path, cite) {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (!cite) return name;
  return `${name}:${cite.start}${cite.end > cite.start ? `–${cite.end}` : ""}${cite.old ? " (before)" : ""}`;
}

/**
 * @param {Question} question
 * @param {string} draft
 */
function drawTextBox(question, draft) {
  const placeholder = question.examiner === "builtin" ? "Just what it asks for, with commas between." : "In your own words. A sentence or two is enough.";
  const box = el("textarea", { id: "answer", rows: 5, value: draft, ariaLabel: "Your answer", placeholder });
  box.setAttribute("aria-describedby", "prompt");
  return box;
}

/**
 * @param {Question} question
 * @param {string} draft
 */
function drawChoices(question, draft) {
  const picked = draft.match(/\d+/g)?.map(Number) ?? [];
  const type = question.kind === "choice" ? "radio" : "checkbox";
  const choice = (/** @type {string} */ text, /** @type {number} */ i) =>
    el(
      "label",
      "choice",
      el("input", { type, name: "choice", value: String(i + 1), checked: picked.includes(i + 1) }),
      el("span", "label", ...inline(text)),
      el("kbd", {}, String(i + 1)),
    );
  return el("fieldset", "choices", el("legend", {}, type === "radio" ? "Pick one" : "Pick all that apply"), ...question.choices.map(choice));
}

const textBox = () => /** @type {HTMLTextAreaElement | null} */ (document.getElementById("answer"));

const inputs = () => [...byId("card").querySelectorAll("input")];

/** @returns {string} the answer as the check takes it: words, or numbers such as "1,3" */
export function answer() {
  return textBox()?.value ?? inputs().flatMap((input) => (input.checked ? [input.value] : [])).join(",");
}

/** @returns {string} why the answer cannot be sent, so that a slip costs no miss */
export function objection() {
  const length = [...answer()].length;
  if (!answer().trim()) return textBox() ? "type an answer first" : "pick a choice first";
  return length > longestAnswer ? `the answer has ${length.toLocaleString("en")} characters, over the limit of 8,000` : "";
}

/** @param {boolean} locked */
export function lockAnswer(locked) {
  const box = textBox();
  if (box) box.readOnly = locked;
  byId("card").classList.toggle("locked", locked);
}

export const focusAnswer = () => (textBox() ?? inputs().find((input) => input.checked) ?? inputs()[0])?.focus({ preventScroll: true });

/** @param {number} number */
export function toggleChoice(number) {
  const input = inputs()[number - 1];
  input?.focus();
  input?.click();
}
