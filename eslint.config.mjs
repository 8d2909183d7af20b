import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const forbid = (files, regex, message, ignores = []) => ({
  files,
  ignores,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
});

const SHELLS = ["server/src/shells/lsp/**", "server/src/shells/cli/**", "server/src/shells/io/**"];

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test/output"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["{client,server,shared}/src/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  forbid(["shared/src/**"], "^(?!\\./)", "shared/ is pure: it imports only itself."),
  forbid(
    ["server/src/**"],
    "^(vscode|node:)|/(client|lsp|cli|io)/",
    "Only the shells (lsp/, cli/, io/) know LSP or do I/O.",
    SHELLS,
  ),
  forbid(SHELLS, "^vscode(-languageclient.*)?$|/client/", "The server does not know VS Code."),
  forbid(
    ["client/src/**"],
    "/server/|/shared/src/(?!(protocol|picture|wording)$)",
    "The client parses and decides nothing: it knows the protocol alone.",
  ),
);
