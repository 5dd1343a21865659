// The keypad for one slot. It takes the panel's place, so it never covers the disc in question.

import { $, all, element } from "./dom.js";
import { _ } from "./language.js";
import { discOf } from "./marks.js";

let asked = null;

export const isAsking = () => asked !== null;
export const askedSlot = () => asked;

/** `onAnswer` gets a setting such as "C=4". */
export function askAbout(slot, view, onAnswer) {
  const { label, value } = view.slots[slot];
  function answer(given) {
    stopAsking();
    onAnswer(`${label}=${given}`);
  }
  const keys = view.keys.map((given) => {
    const key = element("button", { onclick: () => answer(given) }, given);
    key.ariaCurrent = given === value;
    key.dataset.digit = given;
    return key;
  });
  $("question").textContent = view.is_clock
    ? _("What does disc {label} show?", { label })
    : _("What is in cell {label}? _ is the gap.", { label });
  $("keys").replaceChildren(...keys);
  $("other").reset();
  $("other").onsubmit = (event) => {
    event.preventDefault();
    answer($("number").valueAsNumber);
  };
  $("number").hidden = !view.any_number;
  $("cleared").hidden = !view.is_clock;
  $("cleared").onclick = () => answer("cleared");
  $("correction").hidden = false;
  discOf(asked)?.classList.remove("asked");
  asked = slot;
  discOf(slot)?.classList.add("asked");
  (keys.find((key) => key.ariaCurrent === "true") ?? keys[0]).focus();
}

export function stopAsking() {
  if (!isAsking()) return;
  $("correction").hidden = true;
  discOf(asked)?.classList.remove("asked");
  $("guide").focus();
  asked = null;
}

export function pressKey(name) {
  if (name === "Escape") stopAsking();
  else if (name === "-" && !$("cleared").hidden) $("cleared").click();
  else [...all("#keys button")].find((key) => key.textContent === name.toUpperCase())?.click();
}

$("cancel").onclick = stopAsking;
