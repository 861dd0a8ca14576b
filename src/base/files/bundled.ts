import { fileURLToPath } from "node:url";

/** A file of the built package. The build puts every module directly in dist/, so this one's folder is that folder. */
export function bundledFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
