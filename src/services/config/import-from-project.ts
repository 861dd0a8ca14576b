import { existsSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a file or package as a module in the working directory would, wherever this package is installed. */
export async function importFromProject(specifier: string): Promise<Record<string, unknown>> {
  if (specifier.startsWith(".") || isAbsolute(specifier)) {
    if (!existsSync(specifier)) throw new Error(`there is no file ${resolve(specifier)}.`);
    return import(pathToFileURL(resolve(specifier)).href);
  }
  // Node 20 can resolve an import only from the module that asks.
  const { resolve: resolveFrom } = await import("import-meta-resolve");
  try {
    return await import(resolveFrom(specifier, pathToFileURL(process.cwd() + sep).href));
  } catch (error) {
    if (existsSync(specifier)) throw new Error(`it was taken for a package. To name the file, write ./${specifier}.`);
    throw error;
  }
}
