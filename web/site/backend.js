// The static site's backend: a worker in this browser. serve-backend.js describes each function.

import { Refusal } from "./dom.js";
import { _, language } from "./language.js";

export const privacy = _("It all runs on this device, even offline. No picture leaves it.");
export const watch = null;

// A load has stalled if the worker says nothing for this many milliseconds.
const STALL = 20_000;

const waiting = new Map();
let requests = 0;
let worker;

/** It can be called again after a failure. Requests that were waiting are then answered. */
export function start({ onProgress, onFailure }) {
  let stall;
  let hasFailed = false;
  function fail(cause) {
    hasFailed = true;
    clearTimeout(stall);
    onFailure(cause);
  }
  function progress(share) {
    if (hasFailed) return;
    clearTimeout(stall);
    onProgress(share);
    if (share < 1) stall = setTimeout(onFailure, STALL, "stalled");
    // By now the browser has the large files, so keeping them takes no second download.
    else navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
  }
  worker?.terminate();
  const name = navigator.serviceWorker?.controller ? "later visit" : "first visit";
  worker = new Worker("page/worker.js", { type: "module", name });
  worker.onerror = () => fail("worker.js");
  worker.onmessage = ({ data }) => {
    if (data.id) settle(data);
    else if (data.failure) fail(data.failure);
    else progress(data.loaded);
  };
  for (const { request } of waiting.values()) worker.postMessage(request);
  progress(0);
}

function settle({ id, reply, failure }) {
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (failure) reject(new Error(failure));
  else if (reply.refusal) reject(new Refusal(reply.refusal));
  else resolve(reply);
}

export function ask(route, options, content) {
  return new Promise((resolve, reject) => {
    const request = { id: ++requests, route, options: { ...options, lang: language }, content };
    waiting.set(request.id, { request, resolve, reject });
    worker.postMessage(request, content instanceof ImageBitmap ? [content] : []);
  });
}

export async function sample() {
  try {
    return await (await fetch("page/sample.jpg")).blob();
  } catch {
    throw new Refusal(_("Check the connection, and try again."));
  }
}

export const frameOf = (video, { x, y, width, height }) =>
  createImageBitmap(video, x, y, width, height);

export async function asJpeg(_file) {
  throw new Refusal(
    _("That file is not a picture that this browser can open. Try a JPEG or a PNG."),
  );
}
