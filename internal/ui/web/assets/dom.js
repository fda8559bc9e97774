// Every element is built here, from text nodes. Nothing is ever parsed as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or just the class
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element only if what it shows has changed, so that focus, selection
 * and typing outlive the states that do not concern them.
 * @param {Element} element
 * @param {unknown} inputs all that the children depend on
 * @param {() => Child[]} children
 * @returns {boolean} whether it was filled
 */
export function draw(element, inputs, children) {
  const key = JSON.stringify([inputs]);
  if (drawn.get(element) === key) return false;
  drawn.set(element, key);
  fill(element, ...children());
  return true;
}

/**
 * @param {string} id of an element in index.html
 * @returns {HTMLElement}
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
export const button = (label, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, label);

/**
 * @param {number} n
 * @param {string} one
 */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/**
 * Leaves alone a text that starts with a name: a command, a setting, a file, or a
 * provider before its colon.
 * @param {string} text
 */
export const capitalise = (text) => text.replace(/^(?!git )[a-z](?=[a-z]*( |$))/, (first) => first.toUpperCase());

/**
 * Sets `code` apart. A line whose backticks do not clearly pair up, as when the
 * code has its own, is left exactly as it is.
 * @param {string} text
 * @returns {Child[]}
 */
export function inline(text) {
  const parts = text.split("`");
  const paired = (/** @type {string} */ part, /** @type {number} */ i) =>
    i % 2 === 0 || (/^\S(.*\S)?$/.test(part) && !/[\w$]$/.test(parts[i - 1]) && !/^[\w$]/.test(parts[i + 1]));
  if (parts.length % 2 === 0 || !parts.every(paired)) return [text];
  return parts.map((part, i) => (i % 2 ? el("code", {}, part) : part));
}

/**
 * Gives a line to each of the lettered answers that share one to suit a terminal.
 * @param {string} line
 */
const unfoldLettered = (line) => (line.startsWith("  A. ") ? line.split(/ {2}(?= {2}[B-E]\. )/) : [line]);

/**
 * Lays out an examiner's text. An indented line is code, unless it is numbered or
 * lettered, starts with "path:line" or quotes code itself, as the steps of a trace do.
 * @param {string} text
 */
export function prose(text) {
  const blocks = el("div", "prose");
  /** @type {HTMLElement | undefined} */
  let block;
  for (const line of text.split("\n").flatMap(unfoldLettered)) {
    if (!line.trim()) {
      block = undefined;
      continue;
    }
    const parts = inline(line.trim());
    const isIndented = /^(\t| {2})/.test(line);
    const tag = isIndented && parts.length === 1 && !/^\s+(\d+\.|[A-E]\.|\S+:\d+) /.test(line) ? "pre" : "p";
    if (block?.localName !== tag) block = blocks.appendChild(el(tag));
    block.append(tag === "pre" ? `${line}\n` : el("span", isIndented ? "step" : "", ...parts));
  }
  return blocks;
}
