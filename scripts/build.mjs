// Builds dist/. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { licenceNotices } from "./licence-notices.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const commands = { "mcp-workbench": "src/cli/bin.ts", "mcp-workbench-demo": "src/demo/bin.ts" };
const node = (...args) =>
  execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });

rmSync("dist", { recursive: true, force: true });

// This also checks the types, so a message that a catalogue lacks fails the build.
const tsc = ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"];
if (spawnSync(process.execPath, tsc, { stdio: "inherit" }).status !== 0) process.exit(1);

const { output } = await build({
  input: { ...commands, index: "src/index.ts" },
  platform: "node",
  // `dependencies` stay outside the bundle, so that their security fixes reach users without a release of ours.
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  // The CommonJS entry of jsonc-parser loads its parts in a way that no bundler can follow.
  resolve: { mainFields: ["module", "main"] },
  output: { dir: "dist", format: "esm", chunkFileNames: "[name]-[hash].js", comments: false },
});
for (const name of Object.keys(commands)) chmodSync(`dist/${name}.js`, 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices(output.flatMap((chunk) => chunk.moduleIds ?? [])));
writeFileSync("dist/suite.schema.json", node("dist/mcp-workbench.js", "validate", "--schema"));
