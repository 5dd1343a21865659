// Keeps a camera's video playing. A camera is granted late, pauses, ends, is refused once, and is
// taken by other apps. So it is "opening", "running", "off" until it is tried again, or "closed".

import { $, notify, pause, Refusal } from "./dom.js";
import { _ } from "./language.js";
import { recall, remember } from "./storage.js";

// The reader gains nothing from a larger frame, unless the clock is small in it.
export const USUAL_SIZE = { width: { ideal: 1280 }, height: { ideal: 720 } };
// A phone may need this many milliseconds to let go of one lens and open another.
const LETTING_GO = 500;
// A camera that gives no frame for this many milliseconds is opened again.
const PATIENCE = 2000;
// A capture card may take this many more to give its first.
const WARMING_UP = 4000;

function refusalOf(error) {
  if (!isSecureContext) {
    return _(
      "A browser gives live video only to an HTTPS page, or to localhost. Here, take a photo.",
    );
  }
  if (error.name === "NotAllowedError") {
    return _("Permission was refused. Give it in this site's settings, or take a photo.");
  }
  if (error.name === "NotFoundError") {
    return _("No camera was found. Plug one in, choose a picture or type the digits.");
  }
  return _("The video did not start ({cause}). Try again, or take a photo.", { cause: error.name });
}

/** If the lens is refused twice, the `previous` one will do. A null lens is the back camera. */
async function openLens(lens, previous) {
  const open = (exact) =>
    navigator.mediaDevices.getUserMedia({
      video: {
        ...USUAL_SIZE,
        ...(exact ? { deviceId: { exact } } : { facingMode: "environment" }),
      },
    });
  const thenTry = (next) => async (error) => {
    if (error.name === "NotAllowedError") throw error;
    // A lens that is no longer listed was never opened.
    if (error.name !== "OverconstrainedError") await pause(LETTING_GO);
    return open(next);
  };
  return open(lens).catch(thenTry(lens)).catch(thenTry(previous));
}

export class Stream {
  /** @type {"opening" | "running" | "off" | "closed"} */
  #state = "off";
  /** When the last frame came, or the last try failed. */
  #since = 0;
  #mayRetry = false;
  #isScreen;
  /** The last that played. */
  #lens = null;
  /** @type {MediaStreamTrack | undefined} */
  track;
  /** True from when a video that was playing is found to be gone, until it plays again. */
  hasStopped = false;

  constructor(isScreen) {
    this.#isScreen = isScreen;
    $("devices").onchange = () => this.#choose($("devices").value).catch(notify);
  }

  /** Whether the video shows what is there now. */
  get isLive() {
    const video = $("video");
    const isFlowing = this.track?.readyState === "live" && !this.track.muted;
    // A shared screen sends no frame while it is still, and a hidden page is told of none.
    const isFresh = this.#isScreen || document.hidden || !this.#isOverdue;
    return isFlowing && isFresh && !video.paused && video.readyState >= video.HAVE_CURRENT_DATA;
  }

  get #isOverdue() {
    return performance.now() - this.#since > PATIENCE;
  }

  get #isGone() {
    if (!this.track || this.#state === "opening") return false;
    // A shared screen is muted while it is still, so only its end counts.
    const isSilent = !this.#isScreen && (this.track.muted || this.#isOverdue);
    return isSilent || this.track.readyState === "ended";
  }

  /** A browser may never answer, so a tap can ask again meanwhile. The last answer wins. */
  async open(lens = this.#lens ?? recall("lens")) {
    this.#state = "opening";
    // A phone cannot open a second lens while the first is on.
    this.track?.stop();
    try {
      this.#play(
        await (this.#isScreen
          ? navigator.mediaDevices.getDisplayMedia({ video: { width: { max: 1920 } } })
          : openLens(lens, this.#lens)),
      );
    } catch (error) {
      if (this.#state !== "opening") return;
      this.#state = "off";
      this.#since = performance.now();
      this.#mayRetry &&= error.name !== "NotAllowedError";
      throw new Refusal(refusalOf(error));
    }
  }

  /** Call this often. It does whatever would bring the video back. */
  tend() {
    if (document.hidden) {
      this.#since = performance.now();
      return;
    }
    this.hasStopped = !this.isLive && (this.hasStopped || this.#isGone);
    if ($("video").paused) $("video").play().catch(console.warn);
    const mayOpen = this.#mayRetry && this.#state !== "opening";
    if (mayOpen && this.#isOverdue) this.open().catch(console.warn);
  }

  close() {
    this.#state = "closed";
    this.track?.stop();
    $("video").srcObject = null;
    $("video").hidden = $("devices").hidden = true;
  }

  #play(stream) {
    const video = $("video");
    const [track] = stream.getVideoTracks();
    if (this.#state === "closed") return track.stop();
    this.track?.stop();
    this.track = track;
    this.#state = "running";
    this.#lens = track.getSettings().deviceId;
    // A screen can be shared again only from a tap.
    this.#mayRetry = !this.#isScreen;
    Object.assign(video, { srcObject: stream, hidden: false });
    const onFrame = () => {
      // A muted track may go on sending black frames.
      if (!track.muted) this.#since = performance.now();
      if (track.readyState === "live") video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
    this.#since = performance.now() + WARMING_UP;
    this.tend();
    if (!this.#isScreen) this.#offerLenses();
  }

  async #choose(lens) {
    await this.open(lens);
    if (this.#lens === lens) remember("lens", lens);
    else throw new Refusal(_("That camera did not start, so the last one is back."));
  }

  /** A phone has several lenses, and a computer may have a webcam and a capture card. */
  async #offerLenses() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    const lenses = devices.filter(({ kind }) => kind === "videoinput");
    const list = $("devices");
    list.replaceChildren(...lenses.map(({ label, deviceId }) => new Option(label, deviceId)));
    list.value = this.#lens;
    list.hidden = lenses.length < 2 || this.#state === "closed";
  }
}
