// Every action that costs something or ends the wait is confirmed first.

import { byId } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("confirm"));
const reason = /** @type {HTMLInputElement} */ (byId("reason"));
const keys = /** @type {HTMLDialogElement} */ (byId("keys"));

/**
 * @param {{title: string, text: string, yes: string, reason?: string, draft?: string}} ask
 *   reason is the placeholder, if a reason is needed
 * @returns {Promise<string | undefined>} the reason or "", unless it is cancelled
 */
export function confirm(ask) {
  byId("confirm-title").textContent = ask.title;
  byId("confirm-text").textContent = ask.text;
  byId("confirm-yes").textContent = ask.yes;
  Object.assign(reason, { hidden: !ask.reason, disabled: !ask.reason, placeholder: ask.reason ?? "", value: ask.draft ?? "" });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? reason.value : undefined);
  });
}

export const showKeys = () => keys.showModal();

export const isAsking = () => dialog.open || keys.open;

export const closeDialogs = () => [dialog, keys].forEach((open) => open.close());
