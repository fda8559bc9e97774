// What the person has typed or read, kept in the browser across a reload or a
// lost tab. It is tied to the address, and wiped when the page ends.

const key = "git-sphinx";

/** @typedef {{page: string, read: number, question: string, draft: string}} Memory */

/** @returns {Memory} */
function load() {
  try {
    const saved = JSON.parse(localStorage.getItem(key) ?? "{}");
    if (saved.page === location.pathname) return saved;
  } catch {
    // Storage is switched off, or holds something else.
  }
  return { page: location.pathname, read: 0, question: "", draft: "" };
}

export const memory = load();

/** @param {Partial<Memory>} change */
export function remember(change) {
  Object.assign(memory, change);
  try {
    localStorage.setItem(key, JSON.stringify(memory));
  } catch {
    // It then lasts as long as the tab.
  }
}

export function wipe() {
  try {
    localStorage.removeItem(key);
  } catch {
    // Then nothing was stored.
  }
}
