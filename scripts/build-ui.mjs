// Builds the React app of `mcp-workbench ui` into dist/ui/. Run by itself, it leaves the rest of dist/ as it is.
import { fileURLToPath } from "node:url";
import { build } from "vite";

/** Returns the chunks that it wrote. */
export async function buildUi() {
  const { output } = await build({
    root: "ui",
    configFile: false,
    logLevel: "warn",
    build: {
      outDir: "../dist/ui",
      emptyOutDir: true,
      assetsDir: "static",
      // The content security policy allows nothing inline.
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      // "use client" in a library means nothing to an app that has no server components.
      rolldownOptions: { onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log) },
    },
  });
  return output;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildUi();
