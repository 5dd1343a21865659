// "Use my phone": has the server listen on the home network, and shows the code that a phone scans.

import * as backend from "./backend.js";
import { $, all, element, inTurn, notify } from "./dom.js";

/** @type {Partial<typeof import("./serve-backend.js")>} The static site has no server to post to. */
const { post } = { ...backend };

function show(invitation) {
  for (const button of all(".use-phone")) button.classList.toggle("listening", Boolean(invitation));
  if (!invitation) return;
  $("phone-code").src = invitation.code;
  $("phone-address").textContent = invitation.address;
  $("phone-advice").replaceChildren(...invitation.advice.map((line) => element("li", {}, line)));
}

/** With no options, it only asks whether the server is listening. */
const request = inTurn(async (options) => show(await (await post("phone", options)).json()));

async function start() {
  await request({ turn: "on" });
  $("phone").showModal();
}

async function stop() {
  $("phone").close();
  await request({ turn: "off" });
}

// A phone reaches the server over HTTPS, and only this computer over plain HTTP.
if (post && location.protocol === "http:") {
  for (const button of all(".use-phone")) {
    button.hidden = false;
    button.onclick = () => start().catch(notify);
  }
  $("phone-stop").onclick = () => stop().catch(notify);
  request({}).catch(console.warn);
}
