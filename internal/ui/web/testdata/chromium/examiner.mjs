// A command examiner for the browser tests. The file that EXAMINER_SCRIPT names
// says how it behaves, so a test can change that while git waits.

import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/** @typedef {{prompts?: string[], feedback?: string, fail?: string, stall?: string}} Script */

const path = process.env.EXAMINER_SCRIPT ?? "";
/** @returns {Script} */
const script = () => JSON.parse(readFileSync(path, "utf8"));

/** @type {{op: string, count: number, asked: string[], files: {path: string}[], answer: string, dispute?: string}} */
const request = JSON.parse(readFileSync(0, "utf8"));
appendFileSync(`${path}.log`, `${request.op}\n`);
while (script().stall === request.op) await setTimeout(20);
const { prompts = [], feedback, fail } = script();
if (fail === request.op) {
  console.error("the gateway is <b>down</b>");
  process.exit(3);
}

function reply() {
  if (request.op === "write") {
    const question = (/** @type {unknown} */ _, /** @type {number} */ i) => ({
      prompt: prompts[request.asked.length + i] ?? `Case ${randomUUID()}: the worker dies half-way. What happens to the job?`,
      key: "SECRET-KEY it is sent again",
      path: request.files[0].path,
    });
    return { questions: Array.from({ length: request.count }, question) };
  }
  if (request.dispute) return { verdict: "incorrect", feedback: "Judged afresh.", badQuestion: request.dispute.includes("unfair") };
  if (request.answer.includes("twice")) return { verdict: "correct", feedback: feedback ?? "Yes." };
  if (request.answer.includes("perhaps")) return { verdict: "ambiguous", feedback: "Say which." };
  return { verdict: "incorrect", feedback: feedback ?? "Look at which step comes last." };
}

console.log(JSON.stringify(reply()));
