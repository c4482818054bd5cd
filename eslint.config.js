import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// These are older than the rules, and only tsc checks them. Add nothing here.
const olderConsoleFiles = [
  "address", "api", "bar", "changes", "chart", "dialog-coupon", "dialog-customer", "dialog-exchange", "dialog-item",
  "dialog-refund", "dialog-stock", "dialog", "dom", "double-click", "explain", "fields", "format", "item-picker",
  "item-rows", "main", "money", "order-history", "order-rows", "overview-orphans", "overview-sales",
  "overview-webhooks", "pages", "pause", "poll", "refund", "sections", "selling", "session", "shop", "sizes", "tray",
  "types", "view-coupons", "view-customer", "view-drop", "view-drops", "view-item", "view-items", "view-order",
  "view-orders", "view-overview", "view", "widgets",
];

export default defineConfig(
  globalIgnores(["**/dist/", ".tools/", ".till/", ...olderConsoleFiles.map((name) => `server/console/assets/${name}.js`)]),
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "eqeqeq": ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["server/console/assets/**", "examples/storefront/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.js"], ignores: ["server/console/assets/**", "examples/storefront/page/**"], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
