// The dialogs for a name and an account.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
import { button, el, field, letterBox, passwordBox, submitButton } from "../dom.js";
import { route } from "../router.js";
import { refusal } from "../wording.js";
import { confirmThat, openDialog } from "./dialog.js";
import { toast } from "./notices.js";
import { requestForm } from "./request.js";

const SHORTEST_PASSWORD = 8;

/** @param {string} value */
export function nameBox(value) {
  // The server counts characters, but maxlength counts UTF-16 units, up to two for each.
  const box = letterBox({ autocomplete: "username", maxlength: "40", required: "" });
  box.value = value;
  return box;
}

/** @param {HTMLInputElement} box */
export const nameIn = (box) => box.value.trim().replace(/\s+/g, "_") || "_";

/** @param {Session} session @param {Router} router */
export function showAccount(session, router) {
  const { name, registered, kept } = session.identity;
  /** @param {string} label @param {() => unknown} act @param {string} [kind] */
  const way = (label, act, kind) => button(label, () => (dialog.close(), act()), kind);
  const games = way("Your games", () => (location.hash = "/player"));
  const out = way(registered ? "Log out" : "Give up this name", () => logOut(session, router));
  const others = session.identity.others.map((other) =>
    way(other.name, () => {
      if (!router.invited && !router.mustAskWho) router.forgetPlace();
      session.switchTo(other.token);
    }),
  );
  const box = nameBox(name);
  box.setAttribute("aria-label", "Name");
  const until = kept ? "in this browser until you log out" : "until you close this tab";
  const content = registered
    ? [
        el("p", "soft", `You are logged in ${until}. On a shared computer, log out when you go.`),
        el("div", "ways", games, way("Change password", () => showPassword(session)), out),
      ]
    : [
        el("p", "soft", "Other players see it, and this browser remembers it."),
        requestForm(
          () => session.rename(nameIn(box)),
          () => (dialog.close(), router.follow()),
          el("div", "joined", box, submitButton("Save")),
        ),
        name !== "" && el("div", "ways", games, out),
        el("h3", "label", "An account, if you like"),
        el("p", "soft", "It keeps your name and games on any device, and earns you a rating."),
        el(
          "div",
          "ways",
          way("Register", () => showRegister(session, router)),
          way("Log in", () => showLogin(session, router)),
        ),
      ];
  const dialog = openDialog(
    registered ? name : "Your name",
    ...content,
    others.length > 0 && el("h3", "label", "Or carry on as"),
    others.length > 0 && el("div", "row", ...others),
  );
  box.select();
}

function keepBox() {
  const box = el("input", { type: "checkbox" });
  const advice = el("small", "soft", "Not on a computer that other people use.");
  const label = el("label", "tick", box, "Keep me signed in");
  return { box, root: el("div", "keep", label, advice) };
}

/**
 * @param {Session} session @param {Router} router @param {string} known The name, if any.
 * @param {HTMLElement | null} otherWay @param {() => void} [then]
 */
export function loginForm(session, router, known, otherWay, then) {
  const [name, password, keep] = [nameBox(known), passwordBox("current-password"), keepBox()];
  const followsLink = router.invited !== null;

  function done() {
    then?.();
    toast(`Welcome back, ${session.identity.name}.`);
    // A seat that was waiting comes first, unless they logged in so as to follow a link.
    if (session.view?.room && !route().page && !followsLink) router.showRoom();
    router.follow();
  }

  const root = requestForm(
    () => session.signIn(`LOGIN ${nameIn(name)} ${password.value}`, keep.box.checked),
    done,
    field("Name", name),
    field("Password", password),
    keep.root,
    el("p", "soft", "Forgotten it? Whoever runs this server can reset it."),
    el("div", "row end", otherWay, submitButton("Log in")),
  );
  return { root, focus: () => (known ? password : name).focus() };
}

/** @param {Session} session @param {Router} router */
export function showLogin(session, router) {
  const login = loginForm(session, router, "", null, () => dialog.close());
  const dialog = openDialog("Log in", login.root);
}

/** Typed twice, because there is no password reset by e-mail. @param {string} label */
function newPassword(label) {
  const [first, second] = [passwordBox("new-password"), passwordBox("new-password")];
  first.placeholder = `At least ${SHORTEST_PASSWORD} characters`;
  function fault() {
    if ([...first.value.trim()].length < SHORTEST_PASSWORD) {
      return `A password needs at least ${SHORTEST_PASSWORD} characters.`;
    }
    return first.value === second.value ? "" : "The two passwords differ.";
  }
  return { box: first, fault, fields: [field(label, first), field(`${label} again`, second)] };
}

/** @param {Session} session @param {Router} router */
export function showRegister(session, router) {
  const name = nameBox(session.identity.name);
  const [password, keep] = [newPassword("Password"), keepBox()];

  async function send() {
    const named = await session.rename(nameIn(name));
    return named.ok ? session.signIn(`REGISTER ${password.box.value}`, keep.box.checked) : named;
  }

  function done() {
    dialog.close();
    toast(`${session.identity.name} is yours. Log in with it on any device.`);
    router.follow();
  }

  const dialog = openDialog(
    "Register",
    el("p", "soft", "Your games so far stay yours. The name cannot be changed afterwards."),
    requestForm(
      () => password.fault() || send(),
      done,
      field("Name", name),
      ...password.fields,
      keep.root,
      el("div", "row end", submitButton("Register")),
    ),
  );
  if (name.value) password.box.focus();
}

/** @param {Session} session */
function showPassword(session) {
  const name = nameBox(session.identity.name);
  name.hidden = true; // It tells a password manager whose password this is.
  const [old, password] = [passwordBox("current-password"), newPassword("New password")];

  // A token is not enough, or anyone who found the tab open could take the account.
  async function send() {
    const proof = await session.signIn(`LOGIN ${name.value} ${old.value}`, session.identity.kept);
    return proof.ok ? session.send(`REGISTER ${password.box.value}`) : proof;
  }

  function done() {
    dialog.close();
    toast("Your password is changed.");
  }

  const change = requestForm(
    () => password.fault() || send(),
    done,
    name,
    field("Current password", old),
    ...password.fields,
    el("div", "row end", submitButton("Change password")),
  );
  const dialog = openDialog("Change password", change);
}

/** @param {Session} session @param {Router} router */
async function logOut(session, router) {
  const { name, registered } = session.identity;
  const cost = "Anyone can then take it, and you lose its games and any seat for good.";
  if (!registered && !(await confirmThat(`Give up ${name}?`, cost, "Give it up", "Keep it"))) {
    return;
  }
  // Leave the page first, or a game's screen would take a new name straight after the logout.
  router.forgetPlace();
  await router.follow();
  const reply = await session.send("LOGOUT");
  if (!reply.ok) return toast(refusal(reply));
  toast(registered ? "You are logged out." : `You are no longer ${name}.`);
}
