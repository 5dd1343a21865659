// Saves the answer as a picture. Python says what to draw, in SVG, and a canvas paints it. Only the
// canvas's pixels are saved, so the file has neither what was cropped away nor the photo's location.

import * as backend from "./backend.js";
import { download, element } from "./dom.js";

// An iPhone refuses a canvas with more pixels than this.
const MOST_PIXELS = 4096 * 4096;
const JPEG_QUALITY = 0.92;

async function imageOf(blob) {
  const image = element("img", { src: URL.createObjectURL(blob) });
  try {
    await image.decode();
    return image;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

const sizeOf = (node) => ["width", "height"].map((side) => Number(node.getAttribute(side)));

/** Safari may paint an SVG before a picture inside it has loaded, so each layer is painted apart. */
async function painted(svg, picture) {
  const [width, height] = sizeOf(svg);
  const scale = Math.min(Math.sqrt(MOST_PIXELS / (width * height)), 1);
  const canvas = element("canvas", { width: scale * width, height: scale * height });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.imageSmoothingQuality = "high";

  const [paper, place] = [svg.querySelector("rect"), svg.querySelector("image")];
  context.fillStyle = paper.getAttribute("fill");
  context.fillRect(0, 0, width, height);
  paper.remove();
  if (place) {
    const { a, b, c, d, e, f } = place.transform.baseVal.consolidate().matrix;
    context.save();
    context.transform(a, b, c, d, e, f);
    context.drawImage(await imageOf(picture), 0, 0, ...sizeOf(place));
    context.restore();
    place.remove();
  }
  const marks = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  context.drawImage(await imageOf(marks), 0, 0, width, height);
  return canvas;
}

/** `picture` is the one that the view's game was read from, if there is one. */
export async function savePicture({ game, is_clock }, picture) {
  const reply = await backend.ask("annotated", { game }, is_clock ? null : picture);
  const svg = new DOMParser().parseFromString(reply.svg, "image/svg+xml").documentElement;
  const [type, suffix] = svg.querySelector("image") ? ["image/jpeg", "jpg"] : ["image/png", "png"];
  const canvas = await painted(svg, picture);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, type, JPEG_QUALITY));
  download(new File([blob], `${is_clock ? "clock" : "leapfrogs"}.solved.${suffix}`, { type }));
}
