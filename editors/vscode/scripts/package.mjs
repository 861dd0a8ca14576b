// Checks the extension's types and builds its .vsix, at the path given or else in the repository's root.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { installIfNeeded } from "../../../scripts/install.mjs";
import { licenceNotices } from "../../../scripts/licence-notices.mjs";

const extension = fileURLToPath(new URL("..", import.meta.url));
const root = resolve(extension, "..", "..");
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { type: _type, devDependencies: _tools, ...manifest } = manifestOf(extension);
// The extension and the command are released together, under one version.
const { version } = manifestOf(root);
const vsix = resolve(process.argv[2] ?? join(root, `${manifest.name}-${version}.vsix`));

for (const folder of [root, extension]) {
  process.chdir(folder);
  installIfNeeded();
}
const tsc = [join(root, "node_modules/typescript/bin/tsc"), "-p", extension];
if (spawnSync(process.execPath, tsc, { stdio: "inherit" }).status !== 0) process.exit(1);

const { build } = await import("rolldown");
const { createVSIX } = await import("@vscode/vsce");
const stage = mkdtempSync(join(tmpdir(), "mcpwb-vsix-"));
try {
  const { output } = await build({
    input: "src/extension.ts",
    platform: "node",
    external: ["vscode"],
    output: { file: join(stage, "extension.js"), format: "cjs", strict: true, comments: false, codeSplitting: false },
  });
  const catalogues = readdirSync(".").filter((name) => name.startsWith("package.nls."));
  for (const name of ["README.md", "media", ...catalogues]) cpSync(name, join(stage, name), { recursive: true });
  cpSync(join(root, "LICENSE"), join(stage, "LICENSE.txt"));
  writeFileSync(join(stage, "THIRD-PARTY-NOTICES.txt"), licenceNotices(output[0].moduleIds));
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, version, main: "./extension.js" }, null, 2));
  // All that is staged belongs in the package, and vsce warns unless it is told so.
  writeFileSync(join(stage, ".vscodeignore"), "");
  await createVSIX({ cwd: stage, packagePath: vsix, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
