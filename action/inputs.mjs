// The action's inputs, which action.yml puts in the environment.
import { ActionError } from "./runner.mjs";

const PREFIX = "MCPWB_INPUT_";

/** @param {string} name */
export function input(name) {
  return (process.env[PREFIX + name.toUpperCase().replaceAll("-", "_")] ?? "").trim();
}

/** @param {string} name */
export function inputLines(name) {
  return input(name)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** @param {string} name */
export function isOn(name) {
  const value = input(name);
  if (!/^(?:true|false|)$/i.test(value)) throw new ActionError(`The input ${name} is true or false, not "${value}".`);
  return value.toLowerCase() === "true";
}

/** Splits at white space outside quotes. A backslash is ordinary, as in a Windows path. @param {string} name */
export function inputWords(name) {
  const text = input(name);
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(text.replace(quoted, ""))) throw new ActionError(`The input ${name} has a quote that is not closed.`);
  return (text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(quoted, "$1$2"));
}

/** The environment for the commands. A server inherits it, and has no business with the inputs. */
export function envWithoutInputs() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith(PREFIX)));
}
