// Building and updating nodes. A string only ever becomes a text node.

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Record<string, string>} [attributes] A string is the class.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) node.setAttribute(name, value);
  fill(node, ...children);
  return node;
}

/** @param {Element} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child} label @param {() => unknown} act @param {string} [kind] */
export function button(label, act, kind = "") {
  const node = el("button", { type: "button", class: `button ${kind}` }, label);
  node.addEventListener("click", act);
  return node;
}

/** @param {string} kind @param {() => unknown} submit @param {Child[]} children */
export function form(kind, submit, ...children) {
  const node = el("form", kind, ...children);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return node;
}

/** @param {string} label @param {string} [kind] */
export function submitButton(label, kind = "primary") {
  return el("button", { type: "submit", class: `button ${kind}` }, label);
}

/** A box for letters, which a phone must not correct. @param {Record<string, string>} more */
export function letterBox(more) {
  const raw = { autocomplete: "off", autocapitalize: "none", autocorrect: "off" };
  return el("input", { type: "text", spellcheck: "false", ...raw, ...more });
}

/** @param {"current-password" | "new-password" | "off"} autocomplete */
export function passwordBox(autocomplete) {
  return el("input", { type: "password", autocomplete, required: "", maxlength: "200" });
}

/** @param {string} label @param {HTMLElement} box */
export function field(label, box) {
  return el("label", "field", el("span", "label", label), box);
}

/** Skips unchanged text, which a screen reader would read again. @param {Node} node */
export function setText(node, /** @type {string} */ text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, Map<string, HTMLElement>>} */
const drawn = new WeakMap();

/**
 * Give `parent` one child for each key, in order. A key that stays keeps its node.
 * @param {Element} parent
 * @param {string[]} keys
 * @param {(key: string, index: number) => HTMLElement} make
 */
export function keyed(parent, keys, make) {
  const old = drawn.get(parent) ?? new Map();
  /** @type {Map<string, HTMLElement>} */
  const nodes = new Map(keys.map((key, index) => [key, old.get(key) ?? make(key, index)]));
  for (const [key, node] of old) if (!nodes.has(key)) node.remove();
  const focused = document.activeElement;
  let next = parent.firstElementChild;
  for (const node of nodes.values()) {
    if (node === next) next = node.nextElementSibling;
    else parent.insertBefore(node, next);
  }
  if (focused instanceof HTMLElement && parent.contains(focused)) {
    focused.focus({ preventScroll: true }); // Moving a node blurs it.
  }
  drawn.set(parent, nodes);
  return nodes;
}

/** Whether the focus is nowhere, or on something that has just been hidden or disabled. */
export function focusIsLost() {
  const focused = document.activeElement;
  return !focused || focused === document.body || focused.closest("[hidden], :disabled") !== null;
}

/** @param {string} tag @param {Record<string, string>} attributes @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {string} path On a 24 by 24 grid. @param {string} kind */
export function shape(path, kind) {
  const attributes = { viewBox: "0 0 24 24", class: kind, "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: path }));
}
