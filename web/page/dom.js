// Small helpers that every part of the page uses.

import { _ } from "./language.js";

/** @type {<Id extends string>(id: Id) => Id extends keyof Elements ? Elements[Id] : HTMLElement} */
export const $ = document.getElementById.bind(document);

/** @type {(selector: string) => NodeListOf<HTMLButtonElement>} */
export const all = (selector) => document.querySelectorAll(selector);

/** Strings among the children go in as text, never as markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** An error whose message was written for the player. */
export class Refusal extends Error {}

export function notify(error) {
  if (!(error instanceof Refusal)) console.error(error);
  $("notice").hidden = false;
  $("notice").firstChild.textContent =
    error instanceof Refusal
      ? error.message
      : _("Something went wrong: {cause}", { cause: error.message });
}

export function dismissNotice() {
  $("notice").hidden = true;
}

const link = element("a", {});

/** Has the browser save this File. */
export function download(file) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { download: file.name, href: URL.createObjectURL(file) }).click();
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Each call of the result waits for the one before, whether that succeeds or fails. */
export function inTurn(work) {
  let turn = Promise.resolve();
  return (...given) => {
    const done = turn.then(() => work(...given));
    turn = done.catch(() => {});
    return done;
  };
}
