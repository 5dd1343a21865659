// The page's entry: its three screens, and each way to give it a puzzle.

import * as backend from "./backend.js";
import { camera } from "./camera.js";
import { $, all, dismissNotice, notify } from "./dom.js";
import { keepFitted } from "./fitting.js";
import * as guide from "./guide.js";
import { stayAwake } from "./hands-free.js";
import { _, language, offerLanguages, translate } from "./language.js";
import { acceptPastesAndDrops } from "./pasting.js";
import { openPicture } from "./pictures.js";
import { still } from "./still.js";
import { keptPuzzles, markShown, recall, shownId } from "./storage.js";
import * as typing from "./typing.js";
import "./use-phone.js";
import { patient, waitFor } from "./waiting.js";

const SCREENS = ["home", "typing", "guide"];

let screen = null;
let source = null;
/** The puzzle that the player has given last, until it takes the screen or something else does. */
let pending = null;

// Screens. The browser's history holds the current one, so its Back button and a reload both work.

function display(name) {
  screen = name;
  for (const id of SCREENS) $(id).hidden = id !== name;
  stayAwake(name === "guide");
  if (name !== "guide") use(null);
  if (name === "home") offerToResume();
  // On a phone, the focus would bring up a keyboard over the keypad.
  else if (name === "typing" && matchMedia("(pointer: fine)").matches) $("text").focus();
  else $(name).focus();
}

async function offerToResume() {
  const kept = await keptPuzzles();
  ["resume", "resume-earlier"].forEach((id, age) => {
    $(id).hidden = !kept[age];
    $(id).onclick = () => {
      go("guide");
      resume(kept[age]);
    };
  });
}

function go(name) {
  dismissNotice();
  history[screen === "home" ? "pushState" : "replaceState"](name, "");
  display(name);
}

function goHome() {
  display("home");
  history.back();
}

async function enterFromHistory() {
  const name = history.state ?? "home";
  // The history catches up a moment after New is tapped, when a picture may already be on its way.
  if (name === screen) return;
  if (name !== "guide") return display(name);
  const id = shownId();
  const kept = (await keptPuzzles()).find((puzzle) => !id || puzzle.id === id);
  if (kept) resume(kept);
  else goHome();
}

// Puzzles

function use(next) {
  if (next !== source) source?.close();
  if (next === pending) pending = null;
  setPending(null);
  if (next) markShown(next.id);
  source = next;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  guide.attach(source && patient(source));
}

/** The one before is given up, so it is neither shown nor stored when its answer comes. */
function setPending(next) {
  pending?.close?.();
  pending = next;
  $("solve").textContent = next?.text ? _("Solving…") : _("Solve");
}

// crypto.randomUUID is missing from a page that is not HTTPS.
const newPuzzle = (content) => ({
  id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
  options: { shortest: Number(recall("shortest")), plain: Number(recall("plain")) },
  ...content,
});

/** `file` may be a promise of one. */
async function solvePicture(file) {
  const opening = {};
  let puzzle;
  setPending(opening);
  try {
    const picture = await waitFor(Promise.resolve(file).then(openPicture));
    if (pending !== opening) return;
    puzzle = still(newPuzzle({ route: "picture", picture }), guide.show);
    use(puzzle);
    go("guide");
    await guide.ask({});
  } catch (error) {
    if (pending !== opening && source !== puzzle) return;
    if (screen === "guide") goHome();
    notify(error);
  }
}

/** The screen changes only once the text proves to be a puzzle, so a stray paste loses nothing. */
async function solveText(text) {
  if (pending?.text === text) return;
  const typed = still(newPuzzle({ route: "typed", text }), (next) => {
    if (pending === typed) {
      use(typed);
      go("guide");
    }
    guide.show(next);
  });
  setPending(typed);
  try {
    await waitFor(typed.change({}));
  } catch (error) {
    if (pending !== typed) return;
    setPending(null);
    notify(error);
  }
}

function followLive(isScreen) {
  const live = camera(newPuzzle({ isScreen }), guide.show);
  use(live);
  go("guide");
  live.opened.catch((error) => {
    if (source === live) goHome();
    notify(error);
  });
}

function resume(puzzle) {
  use(still(puzzle, guide.show));
  display("guide");
  // A game whose picture could not be stored goes on as a diagram.
  const isLost = puzzle.route === "picture" && !puzzle.picture;
  if (isLost) guide.ask({ lost_picture: 1 }).catch(notify);
  else if (puzzle.language === language) guide.show(puzzle.view);
  else guide.ask({}).catch(notify);
}

function startTyping(text = "") {
  typing.setText(text);
  go("typing");
}

// The player's actions

for (const input of [$("photo-input"), $("file-input")]) {
  input.onchange = () => {
    if (input.files[0]) solvePicture(input.files[0]);
    input.value = ""; // The same file can then be chosen again.
  };
}
for (const each of all(".take")) each.onclick = () => $("photo-input").click();
for (const each of all(".choose")) each.onclick = () => $("file-input").click();
for (const each of all(".home")) each.onclick = goHome;
$("type").onclick = () => startTyping();
$("retype").onclick = () => startTyping(guide.typedText());
$("use-camera").onclick = () => followLive(false);
$("share").onclick = () => followLive(true);
$("sample").onclick = () => solvePicture(backend.sample());
$("notice").onclick = dismissNotice;
$("typing").onsubmit = (event) => {
  event.preventDefault();
  solveText($("text").value);
};

addEventListener("keydown", (event) => {
  const isInAField = /** @type {Element} */ (event.target).closest("input, select, dialog");
  if (isInAField || event.altKey || event.ctrlKey || event.metaKey) return;
  if (screen === "home" && /^\S$/.test(event.key)) startTyping();
  if (screen === "typing") typing.onKey(event);
  else if (screen === "guide") guide.onKey(event);
});

function loadSolver() {
  backend.start({
    onProgress(share) {
      Object.assign($("loading"), { value: share, hidden: share === 1 });
      $("not-loaded").hidden = true;
      const percent = Math.floor(100 * share);
      const progress = _("The solver is downloaded only once: {percent}%.", { percent });
      guide.setWaitingWords(...(share < 1 ? [_("Getting ready…"), share ? progress : ""] : []));
    },
    onFailure(cause) {
      console.warn(cause);
      $("loading").hidden = true;
      $("not-loaded").hidden = false;
      guide.setWaitingWords(_("Not loaded"), _("Check the connection, and try again."));
    },
  });
}

function startHome() {
  $("licences").hidden = !document.querySelector("link[rel=license]");
  if (!isSecureContext) {
    // A site that is hosted over plain HTTP gets no live camera, so a photo is its first choice.
    $("use-camera").classList.remove("main");
    $("take").classList.add("main");
    $("ways").prepend($("take"));
  }
  $("privacy").textContent = backend.privacy;
  typing.fillDial($("emblem"), [2, 4, 1, 3, 6, 5, 2, 1, 4, 3, 5, 6]);
  typing.setText("");
  $("reload").onclick = loadSolver;
  loadSolver();
  acceptPastesAndDrops({ onPicture: solvePicture, onText: solveText });
  addEventListener("popstate", enterFromHistory);
  enterFromHistory();
}

$("no-script").remove();
document.documentElement.lang = language;
translate(document.body);
offerLanguages($("language"));
for (const id of ["words", "note"]) keepFitted($(id));
if (backend.watch) {
  document.body.classList.add("watching");
  $("again").before($("language"));
  use(backend.watch(guide.show));
  display("guide");
} else {
  startHome();
}
