// The top of every screen: the player's name, the leaderboards and the theme.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
import { button, byId, el, fill, setText, shape } from "../dom.js";
import { load, save } from "../storage.js";
import { showAccount } from "./account.js";

const PERSON = "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4.5 20.5a8 7 0 0 1 15 0";
const CUP = "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 5 4 5M17 6h4q0 5-4 5M12 15v5M8 20h8";
const HALF_MOON = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18M12 8h8M12 12h9M12 16h8";

/** @param {Session} session @param {Router} router */
export function masthead(session, router) {
  const name = el("span", "clipped");
  const account = button(shape(PERSON, "icon"), () => showAccount(session, router), "quiet");
  account.append(name);
  const link = { class: "button quiet", href: "#/top", "aria-label": "Leaderboards" };
  const top = el("a", link, shape(CUP, "icon"), el("span", "roomy", "Leaderboards"));
  fill(byId("tools"), account, top, themeButton());

  function update() {
    const { name: known, registered } = session.identity;
    setText(name, known || "Name or log in");
    const purpose = registered ? "your account" : "change name or log in";
    account.setAttribute("aria-label", known ? `${known}: ${purpose}` : "Name or log in");
  }

  update();
  return { update };
}

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = button(shape(HALF_MOON, "icon"), flip, "quiet");
  toggle.setAttribute("aria-label", "Dark theme");
  let chosen = load("localStorage", "dark");
  const isDark = () => (typeof chosen === "boolean" ? chosen : system.matches);

  function flip() {
    // Null means follow the system again.
    chosen = isDark() === system.matches ? !system.matches : null;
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
