// On a small screen, a long message gets smaller letters, so that none of it is cut off.

// Below this share of the usual size the words would be hard to read, so they scroll instead.
const SMALLEST = 0.7;
const SHRINK = 0.05;

/** The style sheet multiplies the size of the box's letters by `--fit`. */
export function keepFitted(box) {
  function fit() {
    for (let share = 1; share > SMALLEST - SHRINK / 2; share -= SHRINK) {
      box.style.setProperty("--fit", share);
      if (box.scrollHeight <= box.clientHeight) return;
    }
  }
  new MutationObserver(fit).observe(box, { childList: true, subtree: true });
  // Fitting may resize the panel, which an observer must not do within its own callback.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box.parentElement);
}
