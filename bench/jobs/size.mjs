import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedSize, installInto, npm } from "../install.mjs";

export function jobs(folder) {
  return [{ name: "Installed size, web UI included", goal: "50 MiB, 25 packages", measure: () => measure(folder) }];
}

function measure(folder) {
  // A copy without scripts, since packing would build dist/ anew under the other jobs.
  const copy = join(folder, "package");
  for (const name of ["dist", "README.md", "README.ko.md", "LICENSE"])
    cpSync(name, join(copy, name), { recursive: true });
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  const tarball = npm("pack", copy, "--silent", "--pack-destination", folder).trim();
  installInto(join(folder, "installed"), join(folder, tarball));
  return { figure: installedSize(join(folder, "installed")) };
}
