// The live source: frames from a camera, a capture card or a shared screen go to the backend,
// one at a time, and each comes back as a view.

import * as backend from "./backend.js";
import { $, dismissNotice, inTurn, notify, pause } from "./dom.js";
import { _ } from "./language.js";
import { Steering } from "./steering.js";
import { keepPuzzle } from "./storage.js";
import { Stream } from "./stream.js";
import { showIfSlow } from "./waiting.js";

// Sending a frame no oftener than this, in milliseconds, spares a phone's battery.
const PAUSE_FOLLOWING = 80;
const PAUSE_SEARCHING = 200;
const NO_VIDEO = { headline: _("Waiting for video"), message: _("If none comes, tap Reread.") };
const CAMERA_STOPPED = { headline: _("The camera has stopped"), button: _("Start the camera") };
const SHARING_STOPPED = { headline: _("Sharing has stopped"), button: _("Share a screen") };

/** `id` and `options` are as a still's. `opened` fails if there is no video to begin with. */
export function camera({ id, options, isScreen }, onView) {
  const video = $("video");
  const stream = new Stream(isScreen);
  const stopped = isScreen ? SHARING_STOPPED : CAMERA_STOPPED;
  let steering = null;
  let latest = null;
  let sending = Promise.resolve();
  let open = true;
  let isFailing = false;

  const send = inTurn(async (what, frame) => {
    const { aim, ...view } = await backend.ask("live", { camera: id, ...what }, frame);
    if (!open) return;
    if (view.game && view.game !== latest?.game)
      keepPuzzle({ id, route: "typed", game: view.game });
    if (isFailing) dismissNotice();
    isFailing = false;
    latest = view;
    $("restart").hidden = !stream.hasStopped;
    onView({ ...view, ...wordsOnTheVideo(view) });
    return aim;
  });

  /** The backend knows only that it sees no clock. The browser knows when that is for lack of video. */
  function wordsOnTheVideo({ is_clock, following }) {
    // The backend outlasts a short gap, and Next does nothing until it has given up too.
    if (following) return {};
    const { headline } = stopped;
    if (!stream.hasStopped) return is_clock || stream.isLive ? {} : NO_VIDEO;
    return is_clock ? { sight: headline } : { headline, message: "" };
  }

  // A request that fails does not end the game, but nothing is followed until one succeeds.
  function fail(error) {
    if (!open || isFailing) return;
    isFailing = true;
    notify(error);
    if (latest) onView({ ...latest, overlay: null, following: false, sight: "" });
  }

  async function sendFrame() {
    const milliseconds = Math.round(performance.now());
    stream.tend();
    // A request with no frame tells the backend that the clock is out of sight.
    if (!stream.isLive) return send({ milliseconds });
    if (steering?.track !== stream.track) steering = new Steering(stream.track);
    const place = { ...steering.window, width: video.videoWidth, height: video.videoHeight };
    const frame = await backend.frameOf(video, steering.window);
    const answer = send({ milliseconds, ...place }, frame);
    // A search may be slow, but a step that is no longer kept up to date must not look as if it were.
    const aim = await (latest?.following ? showIfSlow(answer) : answer);
    if (aim && !isScreen) steering.steer(aim, milliseconds);
  }

  async function follow() {
    await send(options).catch(fail);
    while (open) {
      const rest = pause(latest?.idle ? PAUSE_SEARCHING : PAUSE_FOLLOWING);
      // A report must not gain frames after the player has looked it over.
      if (!$("report").open) sending = sendFrame().catch(fail);
      await Promise.all([sending, rest]);
    }
  }

  // The browser may never answer this, so nothing waits for it.
  function restart() {
    stream.open().then(dismissNotice, notify);
  }

  // With no video there is nothing to read again, so the answer stays and the video is reopened.
  const change = (what) => (what.again && !stream.isLive ? restart() : send(what));

  function close() {
    open = false;
    stream.close();
    $("restart").hidden = true;
  }

  const report = (what) => sending.then(() => backend.ask("report", { camera: id, ...what }));

  Object.assign($("restart"), { textContent: stopped.button, onclick: restart });
  follow();
  return { id, live: true, opened: stream.open(), change, report, close };
}
