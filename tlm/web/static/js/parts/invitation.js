// A room's code and its link.

import { button, el, setText } from "../dom.js";
import { copyFrom } from "./clipboard.js";
import { tiles } from "./letters.js";

const LOCAL = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const NUMERIC = /^(\d+(\.\d+){3}|\[.*\])$/;
const QR_RETRY_MS = 2000;
const QR_TRIES = 3;

/** @type {string | null} */
let offered = null;

/** @param {string | null} url Where the server says that others can reach it. */
export function setPublicUrl(url) {
  offered = url;
}

/** The address that others can open. @param {string} place A room's code, or a page. */
export function linkTo(place) {
  // Without --public-url the server guesses its address: an IP address over HTTP. Behind a local
  // proxy it gives that guess to everyone, so prefer the host name that this page was loaded from.
  const url = offered ? new URL(offered) : null;
  const guessed = url?.protocol === "http:" && NUMERIC.test(url.hostname);
  const cameByName = !LOCAL.test(location.hostname) && !NUMERIC.test(location.hostname);
  return new URL(`#${place}`, url && !(guessed && cameByName) ? url : location.href);
}

/** @param {string} link */
function qrCode(link) {
  const src = `qr.svg?text=${encodeURIComponent(link)}`;
  const image = el("img", { class: "qr", src, alt: "QR code of the link" });
  let tries = 1;
  image.addEventListener("load", () => (image.hidden = false));
  image.addEventListener("error", () => {
    image.hidden = true;
    if (tries++ < QR_TRIES) setTimeout(() => (image.src = src), QR_RETRY_MS);
  });
  return image;
}

/** @param {string} room @param {boolean} [large] For a projector, with a QR code. */
export function invitation(room, large = false) {
  const url = linkTo(room);
  const link = el("input", { type: "text", readonly: "", "aria-label": "Link to this room" });
  link.value = url.href;
  link.addEventListener("focus", () => link.select());
  const advice = LOCAL.test(url.hostname)
    ? "This link works only on this computer."
    : large
      ? "Scan the square, or open the link."
      : "Send the link, or say the code.";
  const outcome = el("p", { class: "soft", role: "status" }, advice);
  const copied = `Copied. ${LOCAL.test(url.hostname) ? advice : "Now send it to your friends."}`;

  async function copy() {
    setText(outcome, (await copyFrom(link)) ? copied : "Copy the selected link.");
  }

  const code = tiles(room, "Room code");
  const row = el("div", "joined", link, button("Copy link", copy));
  const kind = `invitation stack${large ? " large" : ""}`;
  return el("div", kind, code, large && qrCode(url.href), row, outcome);
}
