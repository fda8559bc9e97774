// Follows the server's state and draws it, until the ending.

/** @import {State} from "./types.js" */
import { pause, sending, skip } from "./actions.js";
import { stateAfter } from "./api.js";
import { closeDialogs, showKeys } from "./dialogs.js";
import { byId } from "./dom.js";
import { drawHeader } from "./header.js";
import { onKey } from "./keys.js";
import { wipe } from "./memory.js";
import { drawQuiz } from "./quiz.js";

/** @type {State} */
let state = await stateAfter(0);

function redraw() {
  drawHeader(state);
  drawQuiz(state);
}

/**
 * A single failed request may only be a machine that slept or changed network.
 * @returns {Promise<State>}
 */
async function nextState() {
  for (let tries = 0; tries < 4; tries++) {
    try {
      return await stateAfter(state.version);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  }
  return { ...state, ending: { kind: "lost", advisory: false } };
}

sending.onchange = redraw;
document.addEventListener("keydown", onKey);
byId("pause").onclick = () => pause(state);
byId("skip").onclick = () => skip(state);
byId("help").onclick = showKeys;
const countdown = setInterval(redraw, 500);

redraw();
while (!state.ending) {
  const next = await nextState();
  if (next.question?.id !== state.question?.id && sending.name === "") sending.problem = undefined;
  state = next;
  redraw();
}
clearInterval(countdown);
closeDialogs();
wipe();
byId("announcer").textContent = byId("card").innerText;
