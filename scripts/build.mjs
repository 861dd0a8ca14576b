// Builds dist/. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";
import { buildUi } from "./build-ui.mjs";
import { buildView } from "./build-view.mjs";
import { licenceNotices } from "./licence-notices.mjs";
import { pruneTypes } from "./prune-types.mjs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const commands = {
  "mcp-workbench": "src/faces/cli/bin.ts",
  "mcp-probe": "src/faces/compat/probe/bin.ts",
  "mcp-breakbench": "src/faces/compat/breakbench/bin.ts",
  "mcp-workbench-demo": "src/faces/demo/bin.ts",
  "mcp-workbench-server": "src/faces/compat/agent/workbench-server.ts",
  "workbench-mcp": "src/faces/compat/agent/workbench-mcp.ts",
};

/** One chunk for all that these files import. Left alone, it would be dozens of tiny files, each costing a read. */
function chunkOf(name, files) {
  let members;
  const reachable = (context) => {
    const ids = new Set(files.map((file) => resolve(file)));
    for (const id of ids) for (const imported of context.getModuleInfo(id)?.importedIds ?? []) ids.add(imported);
    // `--version` needs this one and nothing else.
    ids.delete(resolve("src/base/util/version.ts"));
    ids.delete(resolve("package.json"));
    return ids;
  };
  return {
    debugName: name,
    includeDependenciesRecursively: false,
    name(id, context) {
      members ??= reachable(context);
      return members.has(id) ? name : null;
    },
  };
}

rmSync("dist", { recursive: true, force: true });

// This also checks the types, so a message that a catalogue lacks fails the build.
const tsc = ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"];
if (spawnSync(process.execPath, tsc, { stdio: "inherit" }).status !== 0) process.exit(1);
pruneTypes("dist/types", "faces/library/index.d.ts");

const { output } = await build({
  input: { ...commands, library: "src/faces/library/index.ts" },
  platform: "node",
  // `dependencies` stay outside the bundle, so that their security fixes reach users without a release of ours.
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  // The CommonJS entry of jsonc-parser loads its parts in a way that no bundler can follow.
  resolve: { mainFields: ["module", "main"] },
  preserveEntrySignatures: "allow-extension",
  output: {
    dir: "dist",
    // Merely starting Node 20's ES module loader takes a quarter as long as starting Node.
    format: "cjs",
    strict: true,
    chunkFileNames: "[name]-[hash].js",
    comments: false,
    codeSplitting: {
      groups: [
        chunkOf("client", ["src/services/client/connect.ts"]),
        chunkOf("cli", ["src/faces/cli/main.ts", "src/faces/cli/commands/inspect.ts"]),
        // `diff` of two files needs this, and none of the wire rules.
        chunkOf("stored-masks", ["src/base/secrets/stored-masks.ts"]),
        chunkOf("wire-rules", ["src/wire/protocol/watch-wire.ts"]),
      ],
    },
  },
});
for (const name of Object.keys(commands)) chmodSync(`dist/${name}.js`, 0o755);

const { exports: names } = output.find((chunk) => chunk.name === "library");
const files = {
  "package.json": '{ "type": "commonjs" }\n',
  "types/package.json": '{ "type": "module" }\n',
  "index.mjs": `import library from "./library.js";\nexport const { ${names.join(", ")} } = library;\n`,
  "THIRD-PARTY-NOTICES.txt": licenceNotices(
    [...output, ...(await buildUi()), ...(await buildView())].flatMap((chunk) => chunk.moduleIds ?? []),
  ),
};
for (const [name, content] of Object.entries(files)) writeFileSync(`dist/${name}`, content);
for (const [name, flag] of Object.entries({ suite: "--schema", config: "--config-schema" }))
  writeFileSync(
    `dist/${name}.schema.json`,
    execFileSync(process.execPath, ["dist/mcp-workbench.js", "validate", flag]),
  );
