// Copying a box's text.

/** Returns whether it worked. @param {HTMLInputElement | HTMLTextAreaElement} box */
export async function copyFrom(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    box.focus(); // There is no clipboard over plain HTTP, but for localhost.
    box.select();
    return document.execCommand("copy");
  }
}
