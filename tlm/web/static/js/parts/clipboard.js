// Copying a box's text.

/** Returns whether it worked. @param {HTMLInputElement | HTMLTextAreaElement} box */
export async function copyFrom(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    box.focus(); // Over plain HTTP, only localhost has the Clipboard API.
    box.select();
    return document.execCommand("copy");
  }
}
