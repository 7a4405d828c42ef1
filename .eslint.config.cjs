const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    rules: {
      "eqeqeq": "error",
      "max-len": ["error", 100],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names come from users' files, and must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({property})),
      ],
    },
    languageOptions: {globals: globals.browser},
  },
  {
    files: ["test/**/*.js", "*.cjs"],
    languageOptions: {sourceType: "commonjs", globals: globals.node},
  },
];
