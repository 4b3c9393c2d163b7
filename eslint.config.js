import js from "@eslint/js";
import globals from "globals";

/** Rules for reading, which Prettier's layout can't give. */
const READABLE = {
  curly: ["error", "multi-line"],
  "max-len": ["error", { code: 100 }],
  "no-nested-ternary": "error",
  "no-return-assign": ["error", "always"],
  "no-sequences": ["error", { allowInParentheses: false }],
  "one-var": ["error", "never"],
  "no-restricted-syntax": [
    "error",
    {
      selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
      message: "Give each binding a declaration of its own.",
    },
  ],
};

export default [
  { ignores: ["src/readers/examples", "dist", "target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", ...READABLE } },
  {
    files: ["web/**", "examples/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    // Tests and benchmarks run in Node, and hand functions to the page.
    files: ["tests/**", "benches/**", "scripts/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
