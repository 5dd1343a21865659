// A stand-in for a phone. Its camera follows "Media Capture and Streams" and "MediaStream Image
// Capture" as Chromium does on Android, and names the file of Chromium's source for each oddity. Its
// voice and wake lock follow WebKit, which grants each only within a tap until it has granted one.
// A test reads and steers it through `phone`.

// biome-ignore lint/correctness/noUnusedVariables: The test's own line calls it.
function standIn(jpegs, offers) {
  const records = { asked: [], opened: [], applied: [], said: [], locks: 0, sheets: 0 };
  const phone = { ...records, lenses: ["back", "wide"], refusals: [], delay: 0 };
  globalThis.phone = phone;
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const define = (target, name, value) =>
    Object.defineProperty(target, name, { value, configurable: true });

  const bytesOf = (jpeg) => Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
  phone.show = async (each) => {
    phone.views = await Promise.all(each.map((one) => createImageBitmap(new Blob([bytesOf(one)]))));
  };
  const loaded = phone.show(jpegs);
  const CAPABILITIES = {
    exposureMode: ["continuous", "manual"],
    exposureCompensation: { min: 1 - jpegs.length, max: 2, step: 1 / 3 },
    focusMode: ["continuous", "single-shot", "manual"],
    zoom: { min: 1, max: 8, step: 0.1 },
  };
  const capabilities = Object.fromEntries(offers.map((name) => [name, CAPABILITIES[name]]));
  // A control shows in the frames this many milliseconds after it is accepted.
  const LAG = 150;
  // A restart gives no frame for this many milliseconds.
  const RESTART = 300;
  // A camera that meters on the clock's dark centre exposes this many stops more. It is a guess.
  const METERED_ON_THE_DARK = 2;

  function allows([name, value]) {
    const offer = capabilities[name];
    if (!offer) return name === "pointsOfInterest";
    return Array.isArray(offer) ? offer.includes(value) : offer.min <= value && value <= offer.max;
  }

  function film(deviceId, width) {
    const NO_POINT = { pointsOfInterest: null };
    const FRESH = { exposureCompensation: 0, zoom: 1, focusMode: null, ...NO_POINT };
    const settings = { deviceId, width, ...FRESH };
    let isRestarting = false;
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d");
    function draw() {
      if (phone.frozen || isRestarting) return;
      // VideoCaptureCamera2.java makes a point of interest the region for exposure too.
      const metered = settings.pointsOfInterest ? METERED_ON_THE_DARK : 0;
      phone.stops = settings.exposureCompensation + metered;
      const view = phone.views[Math.max(Math.round(-phone.stops), 0)];
      const across = Math.min(settings.width, view.width);
      const down = Math.round((across * view.height) / view.width);
      if (canvas.width !== across) Object.assign(canvas, { width: across, height: down });
      const [wide, tall] = [across * settings.zoom, down * settings.zoom];
      context.drawImage(view, (across - wide) / 2, (down - tall) / 2, wide, tall);
    }
    draw();
    const stream = canvas.captureStream();
    const [track] = stream.getVideoTracks();
    const timer = setInterval(
      () => (track.readyState === "live" ? draw() : clearInterval(timer)),
      66,
    );
    define(track, "getSettings", () => ({ ...settings }));
    define(track, "getCapabilities", () => capabilities);
    // apply_constraints_processor.cc restarts the device for a new size, with none of its controls.
    async function resize(wanted) {
      if (wanted === settings.width) return;
      isRestarting = true;
      await sleep(RESTART);
      Object.assign(settings, FRESH, { width: wanted });
      isRestarting = false;
    }
    define(track, "applyConstraints", async ({ advanced = [], ...basic }) => {
      // media_stream_track_impl.cc refuses a size and a control in one call.
      if (advanced.length && basic.width) throw new DOMException("Mixed", "OverconstrainedError");
      const met = advanced.filter((set) => Object.entries(set).every(allows));
      const wanted = Object.assign(basic.width ? { width: basic.width.ideal } : {}, ...met);
      phone.applied.push(wanted);
      if (basic.width) await resize(wanted.width);
      // VideoCaptureCamera2.java forgets its point of interest at each zoom.
      else sleep(LAG).then(() => Object.assign(settings, wanted.zoom && NO_POINT, wanted));
    });
    phone.track = track;
    phone.settings = settings;
    return stream;
  }

  define(navigator, "mediaDevices", {
    enumerateDevices: async () =>
      phone.lenses.map((name) => ({ kind: "videoinput", deviceId: name, label: name })),
    async getUserMedia({ video }) {
      phone.asked.push(performance.now());
      await Promise.all([loaded, sleep(phone.delay)]);
      const lens = video.deviceId?.exact ?? phone.lenses[0];
      const isBusy = phone.taken || phone.track?.readyState === "live";
      const refusal = phone.refusals.shift() ?? (isBusy && "NotReadableError");
      if (refusal) throw new DOMException("Refused", refusal);
      if (!phone.lenses.includes(lens))
        throw new DOMException("No such lens", "OverconstrainedError");
      phone.opened.push(lens);
      phone.frozen = false;
      return film(lens, video.width.ideal);
    },
    async getDisplayMedia({ video }) {
      await loaded;
      phone.opened.push("screen");
      return film("screen", video.width.max);
    },
  });

  // `canShare` does not look at a file's type. share_service_impl.cc does, and permits no zip.
  const SHAREABLE = /\.(jpe?g|png|gif|webp|svg|pdf|txt|mp4|webm)$/;
  define(navigator, "canShare", ({ files }) => files.length > 0);
  define(navigator, "share", async ({ files }) => {
    const isPermitted = phone.sharesAnything || files.every(({ name }) => SHAREABLE.test(name));
    if (!isPermitted) throw new DOMException("Permission denied", "NotAllowedError");
    phone.sheets++;
    if (phone.cancelsShare) throw new DOMException("Share canceled", "AbortError");
  });

  let isTapping = false;
  for (const name of ["click", "keydown"]) {
    const onTap = ({ key }) => {
      isTapping = key !== "Alt";
      setTimeout(() => {
        isTapping = false;
      });
    };
    addEventListener(name, onTap, true);
  }

  let mayLock = false;
  define(navigator, "wakeLock", {
    async request() {
      mayLock ||= isTapping && !phone.savesBattery;
      if (!mayLock) throw new DOMException("Refused", "NotAllowedError");
      phone.locks++;
      const lock = { released: false };
      lock.release = async () => {
        if (!lock.released) phone.locks--;
        lock.released = true;
      };
      return lock;
    },
  });

  let maySpeak = false;
  const voices = ["Albert", "Samantha"].map((name) => ({
    name,
    lang: "en-US",
    default: true,
    localService: true,
  }));
  globalThis.SpeechSynthesisUtterance = class {
    constructor(text) {
      this.text = text;
    }
  };
  define(globalThis, "speechSynthesis", {
    getVoices: () => voices,
    cancel() {},
    speak(utterance) {
      maySpeak ||= isTapping;
      if (!maySpeak || !utterance.text) return;
      phone.said.push(utterance.text);
      phone.voice = [utterance.lang, utterance.voice?.name];
      utterance.onstart?.();
    },
  });
}
