// Bundles src/ into dist/. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { build } from "rolldown";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const commands = Object.fromEntries(
  Object.entries({ "mcp-workbench": "src/cli/bin.ts", "mcp-workbench-demo": "src/demo/bin.ts" }).filter(([, file]) =>
    existsSync(file),
  ),
);

rmSync("dist", { recursive: true, force: true });
await build({
  input: commands,
  platform: "node",
  // `dependencies` stay outside the bundle, so that their security fixes reach users without a release of ours.
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  resolve: { mainFields: ["module", "main"] },
  output: { dir: "dist", format: "esm", chunkFileNames: "chunks/[name]-[hash].js", comments: false },
});
for (const name of Object.keys(commands)) chmodSync(`dist/${name}.js`, 0o755);
