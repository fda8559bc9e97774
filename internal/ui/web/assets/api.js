// The page's requests. Their addresses are relative, so they carry the token.

/** @import {Cite, Listing, Problem, Row, State} from "./types.js" */

/** The server's reply to a request that it did not carry out. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function request(path, init) {
  const reply = await fetch(path, init);
  if (reply.ok) return reply.json();
  const isJSON = reply.headers.get("Content-Type") === "application/json";
  throw new Refusal(isJSON ? await reply.json() : { message: await reply.text(), advice: "" });
}

/**
 * Waits a little for a state that is newer than the version.
 * @param {number} version
 * @returns {Promise<State>}
 */
export const stateAfter = (version) => request(`state?after=${version}`);

/** @param {{name: string, turn: number, check: number, question: string, text: string}} action */
export const send = (action) =>
  // Under the page's own referrer policy, some browsers would send a null Origin.
  request("act", { method: "POST", referrerPolicy: "same-origin", body: JSON.stringify(action) });

/**
 * @param {number} check
 * @returns {Promise<Listing>}
 */
export const files = (check) => request(`checks/${check}/files`);

/**
 * @param {number} check
 * @param {number} file
 * @param {{from?: number, to?: number, up?: boolean, cites: Cite[]}} window
 * @returns {Promise<Row[]>}
 */
export const rows = (check, file, window) =>
  request(`checks/${check}/files/${file}?${new URLSearchParams({ window: JSON.stringify(window) })}`);

/** @param {unknown} error */
export const problemOf = (error) =>
  error instanceof Refusal ? error.problem : { message: "this page is no longer being served", advice: "" };
