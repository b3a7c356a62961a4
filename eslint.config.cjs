const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  // The tests run in node, and hand some functions to the browser.
  {
    files: ["tests/**"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
];
