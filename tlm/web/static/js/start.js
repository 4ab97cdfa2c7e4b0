// Loads the page, or tells a browser that is too old for it. Every browser must be able to parse
// this file, so it is a classic script in ES5.

(function () {
  var dialogs = typeof HTMLDialogElement === "function"; // Safari 15.4 and Firefox 98.
  var transforms = window.CSS && CSS.supports && CSS.supports("translate", "0"); // Chrome 104.
  if (dialogs && transforms) {
    var script = document.createElement("script");
    script.type = "module";
    script.src = "js/main.js";
    document.head.appendChild(script);
  } else {
    var message = document.getElementById("too-old");
    if (message) message.removeAttribute("hidden");
  }
})();
