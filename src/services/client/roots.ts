import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** A root as the user names it: by a URI, or by a path from the working directory. */
export function rootAt(place: string): { uri: string } {
  return { uri: /^[a-z][\w+.-]+:/i.test(place) ? place : pathToFileURL(resolve(place)).href };
}
