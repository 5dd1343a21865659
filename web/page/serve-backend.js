// The backend of `tokivision serve`. Each way of running the page has a module with these same
// functions, and serves it under the name backend.js.

import { element, Refusal } from "./dom.js";
import { _, language } from "./language.js";

export const privacy = _("Pictures go only to your own computer.");
/** Only the backend of `watch` has this source. */
export const watch = null;

// An upload is allowed for at this slow rate, on top of the time to read the picture.
const SECONDS_TO_ANSWER = 20;
const BYTES_A_SECOND = 250_000;

/** The whole of the server's reply. Every failure is a Refusal. */
async function request(path, options = {}) {
  const seconds = SECONDS_TO_ANSWER + Math.round((options.body?.size ?? 0) / BYTES_A_SECOND);
  let response;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(1000 * seconds) });
    // The server may also stop in the middle of its reply.
    await response.clone().arrayBuffer();
  } catch (error) {
    throw new Refusal(
      error.name === "TimeoutError"
        ? _("The server has not answered in {seconds} seconds. Restart tokivision.", { seconds })
        : _("The server cannot be reached. Is tokivision still running?"),
    );
  }
  if (response.ok) return response;
  if (response.status === 500) throw new Refusal(_("The server failed. Its terminal says why."));
  throw new Refusal((await response.json()).message);
}

export function post(route, options = {}, body = null) {
  const query = Object.entries({ ...options, lang: language }).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  return request(`page/${route}?${new URLSearchParams(query)}`, { method: "POST", body });
}

/** The picture for "Try a sample". */
export const sample = async () => (await request(`page/sample.jpg?lang=${language}`)).blob();

/** A view, as web/requests.py makes it. `content` is text, a picture's file, or a `frameOf`. */
export const ask = async (route, options, content) => (await post(route, options, content)).json();

/** For a picture that this browser cannot show, such as a HEIC. */
export const asJpeg = async (file) => (await post("jpeg", {}, file)).blob();

/** This part of the video's frame. */
export function frameOf(video, { x, y, width, height }) {
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(video, -x, -y);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
}

/** Starts to load the solver, which the server has done already. */
export function start() {}
