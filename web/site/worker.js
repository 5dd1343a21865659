// Answers the page's requests with the project's own Python, off the page's thread.

import { reportFailure } from "./downloads.js";
import { pixelsOf } from "./pixels.js";
import { python, vision } from "./python.js";

const bridge = python.then((pyodide) => pyodide.pyimport("bridge.answer"));

// A request outlasts a load that fails: the page sends it again to the next worker.
const ready = (start) => start.catch(() => new Promise(() => {}));

async function answer({ route, options, content }) {
  const isText = route === "typed";
  const [body] = await Promise.all([
    isText || !content ? content : pixelsOf(content),
    isText || ready(vision),
  ]);
  // Pyodide makes None of undefined, but not of null.
  return JSON.parse((await ready(bridge))(route, JSON.stringify(options), body ?? undefined));
}

self.onmessage = async ({ data: request }) => {
  const { id } = request;
  try {
    postMessage({ id, reply: await answer(request) });
  } catch (error) {
    console.error(error);
    // A Python traceback ends with its cause.
    const lines = String(error.message ?? error).trim();
    postMessage({ id, failure: lines.split("\n").at(-1) });
  }
};

vision.then(() => postMessage({ loaded: 1 }), reportFailure);
