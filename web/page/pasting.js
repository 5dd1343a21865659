// A puzzle may be pasted or dropped on any screen.

import { $ } from "./dom.js";

export function acceptPastesAndDrops({ onPicture, onText }) {
  addEventListener("paste", (event) => {
    const [file] = event.clipboardData.files;
    const text = event.clipboardData.getData("text");
    const field = /** @type {Element} */ (event.target).closest("input, select, dialog");
    // The box would join the lines, and so make one clock of two.
    const isTooTall = field === $("text") && text.trim().includes("\n");
    if (!file && (!text.trim() || (field && !isTooTall))) return;
    event.preventDefault();
    if (file) onPicture(file);
    else onText(text);
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    onPicture(file);
  });
}
