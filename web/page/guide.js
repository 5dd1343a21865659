// The guide: it shows a source's views, and sends back the player's changes.
// web/views.py says what a view holds.

import { askAbout, askedSlot, isAsking, pressKey, stopAsking } from "./correction.js";
import { $, dismissNotice, element, notify } from "./dom.js";
import { canSpeak, say, sayAside, useVoice } from "./hands-free.js";
import { _ } from "./language.js";
import { discOf, showMarks, slotAt } from "./marks.js";
import { offerReport } from "./report.js";
import { savePicture } from "./saving.js";
import { recall, remember } from "./storage.js";
import { asTyped } from "./typing.js";
import { waitFor } from "./waiting.js";

// A live clock may be lost for this many milliseconds before the diagram takes its place.
const GLIMPSE = 700;

const main = document.querySelector("main");

let source = null;
let view = null;
let overlay = { svg: null, at: 0 };
let announced = null;
let losing = 0;
let waiting = 0;
let waitingWords = [];

const isOn = (name) => $(name).ariaChecked === "true";
const firstDoubt = () => view.slots.findIndex((slot) => slot.doubtful);

/** Show nothing of the last puzzle, so that its answer is never taken for this one's. */
export function attach(next) {
  source = next;
  view = announced = null;
  clearTimeout(losing);
  overlay = { svg: null, at: 0 };
  main.ariaBusy = "false";
  $("again").hidden = !next?.live;
  $("another").hidden = Boolean(next?.live);
  $("plain").ariaChecked = String(Boolean(recall("plain")));
  stopAsking();
  say("");
  showWaiting();
}

/** What stands in place of an answer while the solver loads. With no words, it has loaded. */
export function setWaitingWords(...words) {
  waitingWords = words;
  showWaiting();
}

function showWaiting() {
  if (view) return;
  const [headline = _("Reading…"), message = ""] = waitingWords;
  for (const id of ["stepper", "actions", "plain", "shortest", "save", "sight", "wrong"])
    $(id).hidden = true;
  for (const id of ["slots", "choices", "answers"]) $(id).replaceChildren();
  showPhoto(source?.pictureUrl);
  showMarks(null);
  showWords(headline, message);
}

export function show({ overlay: svg = null, idle, ...next }) {
  const changed = JSON.stringify(next) !== JSON.stringify(view);
  if (svg || changed || performance.now() - overlay.at > GLIMPSE)
    overlay = { svg, at: performance.now() };
  if (!changed) return showStage();
  const isFirst = !view;
  // A doubt's guesses change from frame to frame. Any other change of the slots is a new clock.
  const isStillAsked =
    next.slots.length === view?.slots.length && next.slots[askedSlot()]?.doubtful;
  if (!isStillAsked && JSON.stringify(next.slots) !== JSON.stringify(view?.slots)) stopAsking();
  // The keypad hides the step, which the player needs again once the game has moved on.
  if (source.live && view?.at !== next.at) stopAsking();
  const wasFollowing = view?.following;
  view = next;
  showVerdict();
  showStep();
  announce(wasFollowing);
  if (!source.live && (isFirst || firstDoubt() >= 0)) (discOf(firstDoubt()) ?? $("guide")).focus();
}

/** The puzzle on the screen, as the player would type it. */
export const typedText = () => source.text ?? asTyped(view);

/** The stage takes no tap until the answer has come. */
export async function ask(what) {
  waiting++;
  main.ariaBusy = String(!source.live);
  try {
    await source.change(what);
  } finally {
    if (--waiting === 0) main.ariaBusy = "false";
  }
}

function change(what) {
  dismissNotice();
  ask(what).catch(notify);
}

// What the view says

function showWords(headline, message) {
  $("verdict").hidden = false;
  $("headline").textContent = headline;
  $("message").textContent = message;
}

function showVerdict() {
  const { slots } = view;
  const stepping = Boolean(view.step.words.key);
  const doubt = firstDoubt();
  const choosing = view.choices.length && !view.choices.some((choice) => choice.chosen);
  const isOpen = doubt >= 0 || view.hand_choices.length || choosing || view.is_asking;
  const retry = !source.live && !isOpen;
  showWords(view.headline, view.message);
  $("verdict").hidden = stepping;
  $("stepper").hidden = !stepping;
  $("note").textContent = view.note;
  $("slots").replaceChildren(...slots.map(slotButton));
  // An open question has its buttons in the panel. Once answered, they wait on the stage.
  $("choices").replaceChildren(...view.choices.map(choiceButton));
  $(choosing ? "actions" : "chips").prepend($("choices"));
  $("actions").hidden = false;
  $("as-read").hidden = choosing || !view.as_read.length;
  $("check").hidden = choosing || doubt < 0;
  $("check").textContent = _("Correct {label}", { label: slots[doubt]?.label ?? "" });
  $("check").onclick = () => correct(doubt);
  $("retake").hidden = $("rechoose").hidden = !(retry && source.pictureUrl);
  showUndo(stepping);
  $("answers").replaceChildren(...view.answers.map(answerButton));
  $("retype").hidden = !retry;
  $("shortest").hidden = !view.is_clock;
  $("shortest").ariaChecked = view.shortest;
  $("save").hidden = !(stepping && view.game);
  $("wrong").hidden = !source.report;
  // A ring leaves its corners free, and a board does not.
  $("wrong").classList.toggle("above", !view.is_clock && slots.length > 0);
  $("slots").children[doubt]?.scrollIntoView({ block: "nearest", inline: "center" });
  $("plain").hidden = !view.is_clock || !(source.pictureUrl || !$("video").hidden);
}

/** Among the steps it is always there, so that Back and Next never shift under a thumb. */
function showUndo(stepping) {
  const button = $("undo");
  const row = stepping ? $("back").parentElement : $("actions");
  // Moving a button takes the keyboard's focus from it.
  if (button.parentElement !== row) row.prepend(button);
  button.hidden = stepping ? !view.is_clock : !view.undo;
  button.ariaDisabled = String(!view.undo);
  button.title = view.undo;
}

const answerButton = ({ text, change: what }) =>
  element("button", { onclick: () => change(what) }, text);

function slotButton({ label, value, doubtful }, slot) {
  const shown = value === "cleared" ? "–" : (value ?? "");
  const properties = { onclick: () => correct(slot), className: doubtful ? "doubtful" : "" };
  const chip = element("button", properties, element("small", {}, label), shown);
  if (doubtful) chip.append("?");
  chip.dataset.digit = value;
  return chip;
}

const choiceButton = ({ text, chosen, change: what }) =>
  element("button", { onclick: () => change(what), ariaPressed: chosen }, text);

function showStep() {
  const { words } = view.step;
  $("step-key").textContent = words.key;
  $("clock-title").textContent = view.clock ? _("Clock {number}", { number: view.clock }) : "";
  $("step-count").textContent = words.count;
  // A line must not break between a colour and its digit.
  $("step-text").textContent = words.text.replace(/ (?=\d)/g, "\u00a0");
  // `disabled` would take the keyboard's focus away.
  $("back").ariaDisabled = String(!view.can_go_back);
  $("next").ariaDisabled = String(!view.can_go_on);
  $("order").replaceChildren(...view.order.map(stepButton));
  $("order").children[view.at]?.scrollIntoView({ block: "nearest", inline: "center" });
  $("sight").hidden = !view.sight;
  $("sight").textContent = view.sight;
  $("sight").classList.toggle("locked", Boolean(view.following));
  showStage();
}

function stepButton(key, at) {
  const place = { className: at < view.at ? "done" : "", ariaCurrent: at === view.at && "step" };
  return element("button", { onclick: () => move({ at }), tabIndex: -1, ...place }, key);
}

function showStage() {
  // Marks that were replaced under a finger would lose the tap.
  if (!view || (source.live && $("marks").matches(":active"))) return;
  const { step } = view;
  const svg = overlay.svg && !isOn("plain") ? overlay.svg : step.svg;
  showMarks(svg, source.pictureUrl, step.tappable ? view.slots : []);
  // Each stored puzzle has its own choice of picture or ring, and the switch tells which is shown.
  if (!source.live) $("plain").ariaChecked = String(!$("marks").querySelector("image"));
  showPhoto(svg ? null : source.pictureUrl);
  $("stage").classList.toggle("put-down", Boolean(svg) && svg === step.svg);
}

function showPhoto(url) {
  $("photo").hidden = !url;
  if (url && $("photo").src !== url) $("photo").src = url;
}

function announce(wasFollowing) {
  const isNew = view.clock && view.clock !== announced;
  announced = view.clock ?? announced;
  say(view.step.words.speech, isNew ? _("New clock.") : "");
  // Once the game is over, it does not matter that the clock is out of sight.
  if (view.following || !view.can_go_on) clearTimeout(losing);
  // A player who puts the phone down still hears the rest of the step.
  else if (wasFollowing) losing = setTimeout(sayAside, GLIMPSE, _("Lost sight of it."));
}

// The player's actions

// Steps do not make the stage busy, so that quick taps all count.
function move(where) {
  if (view && !$("stepper").hidden) source.change(where).catch(notify);
}

function undo() {
  if (view?.undo) change({ undo: 1 });
}

const correct = (slot) => askAbout(slot, view, (setting) => change({ set: [setting] }));

function tapStage({ target }) {
  if (!view || target.closest("#chips, #wrong") || main.ariaBusy === "true") return;
  const slot = view.step.tappable ? slotAt(target) : null;
  if (view.hand_choices.includes(slot)) change({ hand: view.slots[slot].label });
  else if (slot !== null) correct(slot);
  else if (isAsking()) stopAsking();
  else move({ step: 1 });
}

const STEP_KEYS = { " ": 1, ArrowRight: 1, ArrowLeft: -1 };

export function onKey(event) {
  if (isAsking()) {
    pressKey(event.key);
  } else if (
    event.target.matches(".patch") &&
    (event.key === "Enter" || (event.key === " " && $("stepper").hidden))
  ) {
    event.preventDefault();
    tapStage(event);
  } else if (event.key.toLowerCase() === "z") {
    undo();
  } else if (event.key in STEP_KEYS && !(event.key === " " && event.target.matches("button"))) {
    event.preventDefault();
    move({ step: STEP_KEYS[event.key] });
  }
}

/** The switch goes back if `onChange` fails. */
function wireSwitch(name, onChange) {
  function set(on) {
    $(name).ariaChecked = on;
    remember(name, on);
  }
  $(name).ariaChecked = String(Boolean(recall(name)));
  $(name).onclick = async () => {
    const on = !isOn(name);
    set(on);
    try {
      await onChange(on);
    } catch (error) {
      set(!on);
      notify(error);
    }
  };
}

wireSwitch("plain", (on) => (source.live ? showStage() : ask({ plain: Number(on) })));
wireSwitch("shortest", (on) => ask({ shortest: Number(on) }));
wireSwitch("speak", useVoice);
useVoice(isOn("speak"));
$("speak").hidden = !canSpeak;
$("save").onclick = () => waitFor(savePicture(view, source.picture)).catch(notify);
$("wrong").onclick = () => offerReport(source);
$("stage").onclick = tapStage;
$("back").onclick = () => move({ step: -1 });
$("next").onclick = () => move({ step: 1 });
$("undo").onclick = undo;
$("again").onclick = () => change({ again: 1 });
$("as-read").onclick = () => change({ set: view.as_read });
