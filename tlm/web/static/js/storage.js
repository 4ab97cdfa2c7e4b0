// Web storage, which a browser may deny or fill. The page then works, and forgets on reload.

/** @typedef {"localStorage" | "sessionStorage"} Area */

const PREFIX = `tlm:${location.pathname.replace(/[^/]*$/, "")}:`; // One host may proxy several.

/** @param {Area} area @param {string} key @returns {unknown} */
export function load(area, key) {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value */
export function save(area, key, value) {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}
