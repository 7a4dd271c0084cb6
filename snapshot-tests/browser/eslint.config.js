// It is run from the top of the project, so that it reaches the pages' scripts too.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { languageOptions: { globals: globals.browser } },
  { files: ["snapshot-tests/**"], languageOptions: { globals: globals.node } },
];
