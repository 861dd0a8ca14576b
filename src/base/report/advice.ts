// Engines name an option by its key, which is its flag in camel case. The face that runs this process spells it.
// Text is spelled as it is made, so nothing is rewritten later, and a module must not make any while it loads.
import type { Limits } from "../util/limits.js";

/** A face's name for an option, or nothing if its users cannot set that option. */
export type OptionNames = (key: string) => string | undefined;

let faceNames: OptionNames | undefined;
let isChosen = false;

/** Without names, options are spelled as flags. */
export function useOptionNames(names?: OptionNames): void {
  [faceNames, isChosen] = [names, true];
}

/** For the library, which a plugin may import into the process of another face. */
export function defaultOptionNames(names: OptionNames): void {
  if (!isChosen) faceNames = names;
}

export function flagFor(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** An option as the face spells it, with the value to give it. A placeholder such as FILE goes only with a flag. */
export function option(key: string, value?: string): string {
  if (!faceNames) return value === undefined ? flagFor(key) : `${flagFor(key)} ${value}`;
  const name = faceNames(key) ?? key;
  return value === undefined || /^(?:FILE|TRACE|key=value)$/.test(value) ? name : `${name} (${value})`;
}

const SLOT = /\{(?:(\d+)|([a-z]\w*)(?: ([^{}]+))?)\}/g;

/**
 * Spells each `{key}` or `{key value}`, and leaves out a sentence that names an option which the face lacks.
 * Interpolated values are never searched, so they may hold a server's text.
 *
 * @example advice`${name} is not listed. To send it all the same, add {force}.`
 */
export function advice(literals: readonly string[], ...values: unknown[]): string {
  const isOffered = ([, , key]: RegExpMatchArray): boolean => !key || !faceNames || faceNames(key) !== undefined;
  return literals
    .reduce((text, literal, index) => `${text}{${index - 1}}${literal}`)
    .split(/(?<=\. )/)
    .filter((sentence) => [...sentence.matchAll(SLOT)].every(isOffered))
    .join("")
    .replace(SLOT, (_, index, key, value) => (key ? option(key, value) : String(values[index])))
    .trimEnd();
}

export function raiseHint(name: keyof Limits): string {
  return `If this is expected, raise the limit with ${option("limit", `${name}=N`)}.`;
}
