import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import esx from "eslint-plugin-es-x";
import globals from "globals";

// docs/browser.md and index.html name these, and js/start.js tests for them.
const OLDEST = ["safari 15.4", "ios_saf 15.4", "chrome 104", "edge 104", "firefox 115"];

const MARKUP = "Users' text must never be parsed. Build nodes with el(), or set textContent.";
const IMPORT = "A browser adds no extension to an import. End the path with .js.";
const ARIA = "Firefox before 119 has no ARIA properties. Use setAttribute().";
const RANGE = "Safari before 16.4 has no ranges in media queries. Use min- or max-.";
const UNIT = "Safari 15.4 or Chrome 104 lacks this unit.";
const LATER = "Safari 15.4 does not have this.";

const scripts = {
  files: ["**/*.js"],
  plugins: { compat, "es-x": esx },
  languageOptions: { ecmaVersion: 2022, globals: globals.browser },
  settings: { browsers: OLDEST, lintAllEsApis: true },
  rules: {
    ...js.configs.recommended.rules,
    // The oldest browsers have all of ES2022 but these. tsc refuses later methods.
    "es-x/no-class-static-block": "error",
    "es-x/no-regexp-lookbehind-assertions": "error",
    "es-x/no-top-level-await": "error",
    "compat/compat": "error",
    eqeqeq: "error",
    "max-len": ["error", { code: 100 }],
    "max-lines": ["error", { max: 300 }],
    "no-console": "error",
    "no-eval": "error",
    "no-shadow": "error",
    "no-var": "error",
    "prefer-const": "error",
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"].map(
        (property) => ({ property, message: MARKUP }),
      ),
      // Other browsers had these by 2022, so tsc allows them.
      ...["requestSubmit", "inert"].map((property) => ({ property, message: LATER })),
    ],
    "no-restricted-syntax": [
      "error",
      { selector: "[source.type='Literal'][source.value!=/\\.js$/]", message: IMPORT },
      { selector: "MemberExpression[property.name=/^aria[A-Z]/]", message: ARIA },
    ],
  },
};

const starter = {
  files: ["**/start.js"],
  languageOptions: { ecmaVersion: 5, sourceType: "script" },
  rules: { "no-var": "off" },
};

const styles = {
  files: ["**/*.css"],
  plugins: { css },
  language: "css/css",
  rules: {
    // What every browser had by 2021, and the later features that the oldest ones have.
    "css/use-baseline": [
      "error",
      {
        available: 2021,
        allowProperties: [
          ...["accent-color", "color-scheme", "outline", "rotate", "scale", "translate"],
          "forced-color-adjust", // Safari has no forced colours to adjust.
        ],
        allowPropertyValues: { "overflow-wrap": ["anywhere"], "font-family": ["ui-monospace"] },
        allowMediaConditions: ["forced-colors"],
        // Firefox 115 lacks :has(), so use it only for what a page can do without.
        allowSelectors: ["backdrop", "focus-visible", "has", "marker"],
      },
    ],
    "no-restricted-syntax": [
      "error",
      { selector: "FeatureRange", message: RANGE },
      { selector: "Dimension[unit=/^(cq|[dsl]v|r?lh)/]", message: UNIT },
      { selector: "Rule Rule", message: "Safari before 16.5 has no nested rules." },
    ],
  },
};

export default [scripts, starter, styles];
