import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** Installs the locked packages, unless each is already there in its version. */
export function installIfNeeded() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const isInstalled = ([folder, { version, optional }]) => {
    if (!existsSync(`${folder}/package.json`)) return folder === "" || optional === true;
    return JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).version === version;
  };
  if (Object.entries(packages).every(isInstalled)) return;
  // Under `npm install --global`, these would send the packages to the global folder.
  const isGlobalSetting = (name) => /^npm_config_(?:global|prefix|location)$/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isGlobalSetting(name)));
  // To stderr, since `npm pack` is asked for the tarball's name on stdout.
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", {
    stdio: ["ignore", 2, 2],
    env,
  });
}
