// JSON Patch (RFC 6902): the add, remove and replace with which the server updates a view.

/** @import {Operation} from "./types.js" */

/**
 * The view after a patch. The old one is not changed, because screens compare the two.
 * @template T
 * @param {T} view
 * @param {Operation[]} patch
 * @returns {T}
 */
export function applyPatch(view, patch) {
  return patch.reduce((before, change) => edited(before, stepsOf(change.path), change), view);
}

/** The keys in a path (RFC 6901). @param {string} path */
function stepsOf(path) {
  return path.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/**
 * A copy of an object or an array, with one operation done at the end of these steps.
 * @param {any} parent
 * @param {string[]} steps
 * @param {Operation} operation
 * @returns {any}
 */
function edited(parent, [step, ...rest], operation) {
  const op = rest.length ? "replace" : operation.op;
  const value = rest.length ? edited(parent[step], rest, operation) : operation.value;
  if (Array.isArray(parent)) {
    const items = [...parent];
    const place = step === "-" ? items.length : Number(step);
    items.splice(place, op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    return items;
  }
  const fields = { ...parent, [step]: value };
  if (op === "remove") delete fields[step];
  return fields;
}
