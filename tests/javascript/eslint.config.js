import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Users' text must never be parsed. Build nodes with el(), or set textContent.";
const IMPORT = "A browser adds no extension to an import. End the path with .js.";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: globals.browser },
    rules: {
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
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "[source.type='Literal'][source.value!=/\\.js$/]", message: IMPORT },
      ],
    },
  },
];
