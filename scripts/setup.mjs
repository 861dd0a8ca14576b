// Makes a fresh clone ready to run: installs what is missing, then builds.
import { installIfNeeded } from "./install.mjs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`MCP Workbench needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}
installIfNeeded();
await import("./build.mjs");
