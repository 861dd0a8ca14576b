import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function npm(...args) {
  return execFileSync("npm", args, { encoding: "utf8", stdio: "pipe", shell: process.platform === "win32" });
}

/** Installs one package into a folder of its own, and runs none of its scripts. */
export function installInto(folder, specifier) {
  mkdirSync(folder, { recursive: true });
  npm("install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", specifier);
}

/** The bytes of its files, and the packages that came with it. */
export function installedSize(folder) {
  const modules = join(folder, "node_modules");
  const files = readdirSync(modules, { recursive: true }).map((name) => lstatSync(join(modules, name)));
  const bytes = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
  const { packages } = JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8"));
  return `${(bytes / 2 ** 20).toFixed(1)} MiB, ${Object.keys(packages).length} packages`;
}
