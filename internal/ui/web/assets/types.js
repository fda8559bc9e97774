// The shapes that the server sends, as in state.go and diff.go.

/**
 * @typedef {{path: string, old?: boolean, start: number, end: number}} Cite
 *
 * @typedef {object} Question
 * @property {string} id
 * @property {"text" | "choice" | "choices"} kind
 * @property {string} prompt
 * @property {string[]} choices
 * @property {string} path
 * @property {Cite[]} [cites]
 * @property {string} examiner
 * @property {string} [draft]
 *
 * @typedef {object} Summary
 * @property {string} title
 * @property {string} status
 * @property {number} completed
 * @property {number} total
 * @property {number} misses
 * @property {boolean} held
 * @property {boolean} practice
 *
 * @typedef {object} Outcome
 * @property {number} turn
 * @property {number} check
 * @property {"correct" | "incorrect" | "ambiguous" | "explained" | "upheld" | "rejected"} kind
 * @property {string} feedback
 * @property {Question} [question]
 * @property {string} answer
 *
 * @typedef {{message: string, advice: string}} Problem
 *
 * @typedef {object} Ending
 * @property {"passed" | "skipped" | "lifted" | "paused" | "held" | "stale" | "expired" | "cancelled" | "failed" | "lost"} kind
 *   The page itself adds "lost", when the server is gone without a word.
 * @property {boolean} advisory
 * @property {Problem} [problem]
 *
 * @typedef {object} State
 * @property {number} version
 * @property {number} turn
 * @property {Summary[]} checks
 * @property {number} current
 * @property {boolean} gitWaits
 * @property {string} [deadline]
 * @property {Question} [question]
 * @property {string} [coolUntil]
 * @property {string} [disputable]
 * @property {boolean} canUseBuiltin
 * @property {"answer" | "explain" | "dispute"} [judging]
 * @property {Problem} [failure]
 * @property {Outcome} [last]
 * @property {Ending} [ending]
 *
 * @typedef {{path: string, status: string, added: number, deleted: number, note?: string}} Listed
 * @typedef {{files: Listed[], omissions: string, notes: string[]}} Listing
 * @typedef {{from: number, to: number, changed: number}} Gap
 *
 * @typedef {object} Row
 * @property {Gap} [gap]
 * @property {" " | "+" | "-"} [op]
 * @property {number} [old]
 * @property {number} [new]
 * @property {{text: string, class: string, changed?: boolean}[]} [spans]
 * @property {number} [cite]
 * @property {number} [cut]
 * @property {boolean} [unterminated]
 */

export {};
