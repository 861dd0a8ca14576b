// Builds the scripts of the pages that show a tool's view into dist/view/.
import { build } from "rolldown";

const PAGES = { proxy: "ui/src/view-host/sandbox/proxy.ts", headless: "ui/src/view-host/headless.ts" };

/** Returns the chunks that it wrote. */
export async function buildView() {
  const builds = Object.entries(PAGES).map(([name, input]) =>
    build({ input, platform: "browser", output: { file: `dist/view/${name}.js`, format: "iife", minify: true } }),
  );
  return (await Promise.all(builds)).flatMap(({ output }) => output);
}
