// Typing a puzzle. The text box holds it, and the stage previews it as a ring or as a row of cells.

import { $, all, element } from "./dom.js";
import { _ } from "./language.js";

const MOST_DISCS = 26;
const SEPARATORS = /[^\p{L}\p{N}_]+/u;
// The stage previews only the plainest forms. Python reads whatever is in the box.
const PLAIN_CLOCK = /^[\d\s_]*$/;
const PLAIN_BOARD = /^([AB_]*|[AB]*[C ][AB]*)$/;

const isBoard = (text) => /[AB]/.test(text.normalize("NFKC").toUpperCase());

/** Lay these digits round a dial. An empty string is the place of the next one. */
export function fillDial(dial, digits) {
  while (dial.children.length < digits.length) dial.append(element("span", {}));
  while (dial.children.length > digits.length) dial.lastChild.remove();
  dial.style.setProperty("--count", digits.length);
  digits.forEach((digit, slot) => {
    const disc = dial.children[slot];
    disc.textContent = disc.dataset.digit = digit;
    disc.style.setProperty("--turn", `${slot / digits.length}turn`);
  });
}

function previewClock(text) {
  const entries = text.trim().split(/\S\s+\S/.test(text) ? /\s+/ : "");
  const fits = PLAIN_CLOCK.test(text) && entries.length < MOST_DISCS;
  fillDial($("dial"), fits ? [...entries, ""] : []);
}

function previewBoard(text) {
  const cellOf = (frog) => element("span", { className: "AB".includes(frog) ? "" : "gap" }, frog);
  const frogs = PLAIN_BOARD.test(text) ? [...text.replace(/[C ]/, "_")] : [];
  $("cells").replaceChildren(...frogs.map(cellOf), element("span", {}));
}

export function setText(text) {
  $("text").value = text;
  preview();
}

function preview() {
  const text = $("text").value.normalize("NFKC").toUpperCase();
  const board = isBoard(text);
  $("direction").textContent = board ? _("From left to right") : _("Clockwise from the top");
  $("dial").hidden = board;
  $("cells").hidden = !board;
  if (board) previewBoard(text);
  else previewClock(text);
}

/** A view's slots as the player would type them. */
export const asTyped = ({ slots, is_clock }) =>
  slots.map(({ value }) => (value === "cleared" ? "_" : (value ?? "?"))).join(is_clock ? " " : "");

/** A key adds to what is there, and sets a digit apart if the others are. */
function press(key) {
  const text = $("text").value;
  const isSpaced = SEPARATORS.test(text.trimStart());
  setText(isBoard(text + key) ? text + key : text.trim() + (isSpaced ? " " : "") + key);
}

/** In a board a space is a cell, but in a clock it only sets the digits apart. */
function erase() {
  const text = $("text").value;
  setText((isBoard(text) ? text : text.trimEnd()).slice(0, -1));
}

/** Whatever is typed on this screen goes to the box, so that it is read as the command reads it. */
export function onKey({ key, target }) {
  const pressesAButton = (key === " " || key === "Enter") && target.matches("button");
  const isForTheBox = key.length === 1 || key === "Backspace" || key === "Enter";
  // The browser then gives the key to whatever has the focus.
  if (isForTheBox && !pressesAButton) $("text").focus();
}

for (const key of all("#typing button[value]")) {
  key.dataset.digit = key.value;
  key.onclick = () => press(key.value);
}
// A key that was clicked takes no focus, or Space and Enter would press it again.
for (const key of all("#typing .panel button")) key.onmousedown = (event) => event.preventDefault();
$("erase").onclick = erase;
$("text").oninput = preview;
