// Helps one camera track towards a picture that can be read: less exposure, focus, zoom, and more
// pixels. web/aim.py says what each frame needs. A control that the browser lacks is left alone.
//
// It sets no point of interest. Android would meter the exposure and the white balance there as well
// as focus, and the clock's dark centre would then brighten the picture.

import { $ } from "./dom.js";
import { USUAL_SIZE } from "./stream.js";

// A change takes up to this many milliseconds to show, and none is judged sooner.
const SETTLING = 350;
// With no clock to go by, the exposure goes down no more than this many stops.
const BLIND_STOPS = 2;
// A clock is small if it spans less than this share of the view.
const SMALL = 0.35;
// Zooming leaves the clock within this share of the view, since a hand shakes.
const KEPT_WITHIN = 0.75;
// The window moves once the clock reaches this share of its width from its centre.
const REACH = 0.44;
// One step of zoom is at most this factor, which following can keep up with.
const LARGEST_ZOOM = 1.3;
// A smaller one is not worth taking.
const SMALLEST_ZOOM = 1.1;
// After this many milliseconds with no clock, the whole view is searched again.
const LOST = 3000;
// A camera that has lost the clock this often by closing in on it stays wide.
const MOST_RETREATS = 3;
// The finer video is asked for at this size.
const FINE_SIZE = { width: { ideal: 2560 }, height: { ideal: 1440 } };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const videoSize = () => ({ width: $("video").videoWidth, height: $("video").videoHeight });
const isWide = ({ width, height }) => width > height;

export class Steering {
  #offers;
  #widest;
  #controls = {};
  #changesUnderWay = 0;
  #settled = 0;
  #seen = -Infinity;
  #closedIn = 0;
  #retreats = 0;
  /** While the video is fine: the usual size, and the centre of the part that is sent. */
  #part = null;

  constructor(track) {
    this.track = track;
    this.#offers = track.getCapabilities?.() ?? {};
    this.#widest = track.getSettings().zoom || 1;
    if (this.#offers.focusMode?.includes("continuous")) this.#set({ focusMode: "continuous" });
  }

  /** What to send of the video, in its pixels. */
  get window() {
    const whole = videoSize();
    const { width, height, x, y } = this.#part ?? { ...whole, x: 0, y: 0 };
    const size = { width: Math.min(width, whole.width), height: Math.min(height, whole.height) };
    const start = (middle, side) =>
      Math.round(clamp(middle * whole[side] - size[side] / 2, 0, whole[side] - size[side]));
    return { x: start(x, "width"), y: start(y, "height"), ...size };
  }

  /** `aim` is that of a frame that was taken at this time. */
  steer({ box, stops }, taken) {
    if (box) this.#seen = taken;
    // Once the phone is turned, the part that is sent is no longer where the clock is.
    if (this.#part && isWide(this.#part) !== isWide(videoSize())) this.#retreat();
    if (this.#changesUnderWay || taken < this.#settled) return;
    // A glance away says nothing of the game's light.
    if (!box && taken - this.#seen < LOST) return;
    this.#expose(stops, box ? -Infinity : -BLIND_STOPS);
    if (box) this.#closeIn(box);
    else this.#retreat();
  }

  #expose(stops, lowest) {
    const range = this.#offers.exposureCompensation;
    const now = this.#controls.exposureCompensation ?? 0;
    if (!range || !stops || range.min >= 0) return;
    const step = range.step || 1;
    const least = Math.max(range.min, Math.min(lowest, now));
    const wanted = clamp(Math.round((now + stops) / step) * step, least, 0);
    if (wanted !== now) this.#set({ exposureCompensation: wanted });
  }

  /** `box` is the clock's left, top, right and bottom, as shares of the view. */
  #closeIn(box) {
    const [left, top, right, bottom] = box;
    const centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    if (this.#part) return this.#keepInWindow(box, centre);
    if (Math.max(right - left, bottom - top) > SMALL || this.#retreats >= MOST_RETREATS) return;
    this.#closedIn = this.#seen;
    const zoom = this.#controls.zoom ?? this.#widest;
    const room = KEPT_WITHIN / Math.max(...box.map((edge) => Math.abs(2 * edge - 1)));
    const factor = Math.min(room, LARGEST_ZOOM, (this.#offers.zoom?.max ?? 0) / zoom);
    if (factor >= SMALLEST_ZOOM) return this.#set({ zoom: zoom * factor });
    this.#part = { ...this.window, ...centre };
    this.#resize(FINE_SIZE);
  }

  // The window moves seldom, because to the tracker each move is a jolt of the camera.
  #keepInWindow([left, top, right, bottom], centre) {
    const { x, y, width } = this.#part;
    const reach = Math.max(x - left, y - top, right - x, bottom - y) * videoSize().width;
    if (reach > REACH * width) Object.assign(this.#part, centre);
  }

  #retreat() {
    const isZoomed = this.#controls.zoom > this.#widest;
    if (isZoomed) this.#set({ zoom: this.#widest });
    if (this.#part) this.#resize(USUAL_SIZE);
    // A clock that stayed in sight for a while has ended, or the phone has been put down.
    if ((isZoomed || this.#part) && this.#seen - this.#closedIn < LOST) this.#retreats++;
    this.#part = null;
  }

  // Chrome restarts the camera to change its size, and the camera then forgets every control.
  async #resize(size) {
    await this.#apply(size);
    for (const [name, value] of Object.entries(this.#controls)) this.#set({ [name]: value });
  }

  // Chrome refuses a size and a control in one call, and older ones read only the first set.
  // A set is dropped whole if any of it cannot be met, so each control has its own.
  #set(control) {
    const all = Object.entries(Object.assign(this.#controls, control));
    this.#apply({ advanced: [control, ...all.map(([name, value]) => ({ [name]: value }))] });
  }

  async #apply(constraints) {
    this.#changesUnderWay++;
    await this.track.applyConstraints(constraints).catch(console.warn);
    this.#changesUnderWay--;
    this.#settled = performance.now() + SETTLING;
  }
}
