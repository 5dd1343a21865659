// What the player sees while an answer is slow to come, and what becomes of their taps meanwhile.

import { dismissNotice, inTurn } from "./dom.js";

// An answer is slow after this many milliseconds.
const SLOW = 1000;

let slowAnswers = 0;

function countSlow(change) {
  slowAnswers += change;
  document.body.classList.toggle("waiting", slowAnswers > 0);
}

export async function showIfSlow(answer) {
  let isSlow = false;
  const timer = setTimeout(() => {
    isSlow = true;
    countSlow(1);
  }, SLOW);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    if (isSlow) countSlow(-1);
  }
}

/** For what the player has asked for. Once the answer has come, any earlier failure is old news. */
export async function waitFor(answer) {
  const result = await showIfSlow(answer);
  dismissNotice();
  return result;
}

/**
 * The same source, whose changes are sent one at a time. Quick taps on Next all count. But a player
 * who sees nothing happen taps again, so a step that has waited behind a slow answer is dropped.
 */
export function patient(source) {
  const send = inTurn((what, tapped) => {
    const isStep = "step" in what || "undo" in what;
    if (!isStep || performance.now() - tapped < SLOW) return waitFor(source.change(what));
  });
  return { ...source, change: (what) => send(what, performance.now()) };
}
