// Seven letters in a comb.

import { el, setText } from "../dom.js";

/**
 * @param {((letter: string) => void) | null} press Null for a comb that is only a picture.
 */
export function honeycomb(press) {
  const cells = Array.from({ length: 7 }, () => {
    if (!press) return el("span", "cell");
    const cell = el("button", { class: "cell", type: "button" });
    cell.addEventListener("click", () => press(cell.textContent ?? ""));
    // The focus stays where it is, so that Enter sends the word and does not repeat the letter.
    cell.addEventListener("mousedown", (event) => event.preventDefault());
    return cell;
  });
  const root = el("div", { class: "comb", role: "group", "aria-label": "Letters" }, ...cells);
  let puzzle = "";
  /** @type {string[]} */
  let outer = [];

  function draw() {
    outer.forEach((letter, index) => setText(cells[index + 1], letter));
  }

  /** @param {string[]} letters @param {string} center */
  function update(letters, center) {
    if (puzzle === center + letters) return;
    puzzle = center + letters;
    outer = letters.filter((letter) => letter !== center);
    setText(cells[0], center);
    if (press) cells[0].setAttribute("aria-label", `${center}, the centre letter`);
    draw();
  }

  function shuffle() {
    for (let index = outer.length - 1; index > 0; index--) {
      const other = Math.floor(Math.random() * index); // Never itself, so every letter moves.
      [outer[index], outer[other]] = [outer[other], outer[index]];
    }
    draw();
  }

  return { root, update, shuffle };
}
