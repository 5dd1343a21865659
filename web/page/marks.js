// The stage: the SVG that Python drew, with each disc, tag and cell made a button.

import { $, element } from "./dom.js";
import { _ } from "./language.js";

let shown = "";

/** `svg` comes from draw/svg.py, which escapes every word. Its picture, if any, has no address. */
export function showMarks(svg, pictureUrl, slots = []) {
  const wanted = JSON.stringify([svg, pictureUrl, slots]);
  if (wanted === shown) return;
  shown = wanted;
  const focused = slotAt(document.activeElement);
  const fresh = element("template", { innerHTML: svg ?? "" }).content;
  const picture = fresh.querySelector("image");
  picture?.setAttribute("href", pictureUrl);
  for (const [index, slot] of slots.entries()) makeButton(discOf(index, fresh), slot);

  const oldPicture = $("marks").querySelector("image");
  if (picture?.isEqualNode(oldPicture)) {
    // The picture stays in place, or it would blink at each step.
    while (oldPicture.nextSibling) oldPicture.nextSibling.remove();
    oldPicture.after(...fresh.querySelectorAll("g"));
  } else {
    $("marks").replaceChildren(fresh);
  }
  discOf(focused)?.focus();
}

function makeButton(disc, slot) {
  if (!disc) return;
  disc.setAttribute("role", "button");
  disc.setAttribute("tabindex", 0);
  const read = slot.value === "cleared" ? _("Cleared") : slot.value;
  const value = slot.doubtful ? _("unsure") : read;
  disc.setAttribute("aria-label", _("Slot {label}: {value}", { label: slot.label, value }));
}

/** A diagram paints a disc, and later lays the place to tap over it. */
export const discOf = (slot, within = $("marks")) =>
  /** @type {SVGElement} */ ([...within.querySelectorAll(`.patch[data-slot="${slot}"]`)].at(-1));

/** The slot whose disc, tag or cell this is, or null for the backdrop. */
export function slotAt(target) {
  const mark = target.closest("[data-slot]");
  return mark && Number(mark.dataset.slot);
}
