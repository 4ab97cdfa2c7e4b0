// A room's results, as a file for a spreadsheet.

/** @import {Session} from "../session.js" */
import { el } from "../dom.js";
import { refusal } from "../wording.js";

const KEEP_MS = 60_000; // A browser may ask where to save before it reads the file.

/** Returns what to tell the host. @param {Session} session */
export async function download(session) {
  const reply = await session.send("RESULTS");
  const { csv, filename } = reply;
  if (csv === undefined || !filename) return refusal(reply);
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv;charset=utf-8" }));
  el("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
  return `Downloaded ${filename}.`;
}
