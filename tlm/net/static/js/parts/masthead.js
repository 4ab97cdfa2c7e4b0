// The top of every screen: the player's name, the theme and the state of the connection.

/** @import {Status} from "../connection.js" */
/** @import {Session} from "../session.js" */
import { button, byId, el, fill, form, letterBox, setText, shape, submitButton } from "../dom.js";
import { load, save } from "../storage.js";
import { refusal } from "../wording.js";
import { openDialog } from "./dialog.js";

const PERSON = "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.5 20.5a8 7 0 0 1 15 0";
const HALF_MOON = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h8M12 12h9M12 16h8";

/** @param {Session} session */
export function masthead(session) {
  const name = el("span", "clipped");
  const rename = button(shape(PERSON, "icon"), () => askName(session), "quiet");
  rename.append(name);
  fill(byId("tools"), rename, themeButton());
  const banner = byId("banner");
  let showing = "";

  function update() {
    const known = session.identity.name;
    setText(name, known || "Choose a name");
    rename.setAttribute("aria-label", known ? `${known}: change name` : "Choose a name");
  }

  /** @param {Status} status @param {string} detail */
  function showStatus(status, detail) {
    document.body.dataset.connection = status;
    if (showing === status + detail) return;
    showing = status + detail;
    if (status === "retrying") {
      fill(banner, el("p", {}, "Offline. Reconnecting…"));
    } else if (status === "refused") {
      fill(banner, el("p", {}, `${detail.replace("Error: ", "")} Trying again…`));
    } else if (status === "resumed") {
      fill(
        banner,
        el("p", {}, `${session.identity.name} is now playing in another window.`),
        button("Play here instead", () => session.connection.connect()),
        button("Be someone new", () => session.switchTo("")),
      );
    } else {
      fill(banner);
    }
  }

  update();
  return { update, showStatus };
}

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = button(shape(HALF_MOON, "icon"), flip, "quiet");
  toggle.setAttribute("aria-label", "Dark theme");
  let chosen = load("localStorage", "dark");
  const isDark = () => (typeof chosen === "boolean" ? chosen : system.matches);

  function flip() {
    chosen = isDark() === system.matches ? !system.matches : null; // Or follow the system again.
    save("localStorage", "dark", chosen);
    apply();
  }

  function apply() {
    root.dataset.theme = isDark() ? "dark" : "light";
    toggle.setAttribute("aria-pressed", String(isDark()));
  }

  system.addEventListener("change", apply);
  apply();
  return toggle;
}

/** @param {Session} session */
function askName(session) {
  const box = letterBox({ "aria-label": "Name", maxlength: "20", required: "" });
  box.value = session.identity.name;
  const problem = el("p", { class: "bad", role: "alert" });

  async function submit() {
    const reply = await session.send(`NAME ${box.value.trim().replaceAll(" ", "_") || "_"}`);
    if (reply.ok) dialog.close();
    else setText(problem, refusal(reply));
  }

  const others = session.identity.others.map((other) =>
    button(other.name, () => {
      dialog.close();
      history.replaceState(null, "", `#${other.room ?? ""}`);
      session.switchTo(other.token);
    }),
  );
  const dialog = openDialog(
    "Your name",
    el("p", "soft", "Other players see it. This browser remembers you, so there is no password."),
    form("joined", submit, box, submitButton("Save")),
    problem,
    others.length > 0 && el("h3", "label", "Or carry on as"),
    others.length > 0 && el("div", "row", ...others),
  );
  box.select();
}
