// Web storage, which may be blocked or full. The page then still works, but forgets on reload.

/** @typedef {"localStorage" | "sessionStorage"} Area */

// One host may proxy several servers, each under its own path.
const PREFIX = `tlm:${location.pathname.replace(/[^/]*$/, "")}:`;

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
