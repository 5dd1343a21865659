// "Something wrong?": shows all that a report holds, and saves or shares it. Nothing is uploaded.

import { $, download, inTurn, notify } from "./dom.js";
import { _ } from "./language.js";
import { waitFor } from "./waiting.js";

const NAME = "tokivision-report.zip";

let source = null;
let report = null;
let made = Promise.resolve();

const make = inTurn(async () => {
  report = null;
  $("report").ariaBusy = "true";
  const asked = { note: $("report-note").value, whole: Number($("report-whole").checked) };
  const { zip, pictures, text, notes } = await waitFor(source.report(asked));
  const bytes = zip && Uint8Array.from(atob(zip), (character) => character.charCodeAt(0));
  report = bytes && { file: new File([bytes], NAME, { type: "application/zip" }), pictures };
  $("report").ariaBusy = "false";
  $("report-notes").textContent = notes;
  $("report-text").textContent = text;
  $("report-content").hidden = $("report-save").hidden = !report;
  $("report-share").hidden = !(report && navigator.canShare?.({ files: [report.file] }));
  Object.assign($("report-frame"), { max: pictures.length - 1, hidden: pictures.length < 2 });
  if (report) showPicture();
});

function remake() {
  made = make().catch((error) => {
    if (!$("report").open) return;
    $("report").close();
    notify(error);
  });
}

/** The zip holds its pictures uncompressed, so this shows the very bytes that are saved. */
function showPicture() {
  const span = report.pictures[$("report-frame").valueAsNumber] ?? [0, 0];
  URL.revokeObjectURL($("report-picture").src);
  $("report-picture").src = URL.createObjectURL(report.file.slice(...span));
}

export function offerReport(from) {
  source = from;
  $("report-form").reset();
  $("report").showModal();
  startOver();
}

/** No picture can be saved before it has been shown. */
function startOver() {
  $("report-notes").textContent = "";
  $("report-content").hidden = $("report-save").hidden = $("report-share").hidden = true;
  remake();
}

async function save() {
  await made;
  if (report) download(report.file);
}

async function share() {
  await made;
  if (!report) return;
  try {
    await navigator.share({ files: [report.file] });
  } catch (error) {
    const wasCancelled = error.name === "AbortError";
    if (wasCancelled) return;
    // Chrome says that it can share a zip, and then refuses to.
    download(report.file);
    $("report-share").hidden = true;
    $("report-notes").textContent = _("This browser cannot share a zip, so it has been saved.");
  }
}

$("report-note").onchange = remake;
$("report-whole").onchange = startOver;
$("report-frame").oninput = showPicture;
$("report-save").onclick = save;
$("report-share").onclick = share;
