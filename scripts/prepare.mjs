// npm runs this after `npm install` in a clone, before `npm pack`, and when it installs from a git URL.
//
// For a global install from git, npm first installs inside a temporary clone and forgets to drop --global. That
// replaces the package's global folder, with the dependencies just put there, by a link to the clone, which is then
// deleted. So this script makes the folder real again and puts the dependencies back; npm adds the package's own files.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { env } = process;
const isGlobal = env.npm_config_global === "true";
const { name, packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));

/** The global folder, if npm has linked it to this temporary clone. */
function linkedFolder() {
  const clone = realpathSync(".");
  if (!isGlobal || !basename(clone).startsWith("git-clone")) return undefined;
  const folder = join(env.npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  const isLink = lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink && realpathSync(folder) === clone ? folder : undefined;
}

// npm sets this for that inner install, and runs this script once more when it packs the clone.
if (isGlobal && env._PACOTE_NO_PREPARE_) process.exit(0);

const installed = linkedFolder();
if (installed) {
  unlinkSync(installed);
  mkdirSync(installed);
}
await import("./setup.mjs");
for (const [folder, { dev }] of Object.entries(installed ? packages : {})) {
  if (folder && !dev && existsSync(folder)) cpSync(folder, join(installed, folder), { recursive: true });
}
