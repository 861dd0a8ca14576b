import { MASK, type Redactor } from "../../../base/secrets/redact.js";
import { maskedForm } from "./fill-form.js";
import type { ConnectForm } from "./form.js";

// The app imports this file too.

/**
 * For each of some servers that look alike, what sets it apart: `DB=prod`, a folder, a port. A secret that differs is
 * numbered, and so are servers that differ in nothing that their forms hold.
 */
export function differencesOf(forms: ConnectForm[], redactor: Redactor): string[] {
  if (forms.length < 2) return forms.map(() => "");
  const [real, shown] = [forms.map(traitsOf), forms.map((form) => traitsOf(maskedForm(form, redactor)))];
  const columns = [...new Set(real.flatMap((traits) => [...traits.keys()]))].flatMap((name) => {
    const values = real.map((traits) => traits.get(name));
    if (new Set(values).size === 1) return [];
    const texts = shown.map((traits) => traits.get(name) ?? "");
    const isPlace = name === "address" || name === "folder";
    return [isPlace ? withoutCommonStart(texts) : settingsOf(name.replace(/=$/, ""), values, texts)];
  });
  const all = forms.map((_, at) => columns.flatMap((column) => column[at] || []).join(" · "));
  return all.map((text, at) => {
    const alike = all.flatMap((other, index) => (other === text ? [index] : []));
    return alike.length > 1 ? `${text} #${alike.indexOf(at) + 1}`.trim() : text;
  });
}

/** One setting of each server. `texts` are the masked `values`. */
function settingsOf(label: string, values: (string | undefined)[], texts: string[]): string[] {
  const [distinct, given] = [[...new Set(values.filter(Boolean))], texts.filter(Boolean)];
  const ends = withoutCommonStart(given);
  return values.map((value, at) => {
    if (!value) return value === undefined ? "" : label;
    const text = texts[at] ?? "";
    const isHidden = text === MASK || texts.some((other, index) => other === text && values[index] !== value);
    const end = ends[given.indexOf(text)];
    return isHidden ? `${label} #${distinct.indexOf(value) + 1}` : `${label}=${end === text ? "" : "…"}${end}`;
  });
}

/** A variable's or header's name ends in `=`, so that it cannot be taken for one of the others. */
function traitsOf(form: ConnectForm): Map<string, string> {
  const { kind, url, command, cwd, env, headers, token, auth, clientId, scope, protocol } = form;
  const traits = new Map([...env, ...headers].map(([name, value]) => [`${name}=`, value]));
  traits.set("folder", cwd).set("address", kind === "url" ? url : command);
  if (auth === "oauth") traits.set("OAuth", clientId);
  for (const [name, value] of Object.entries({ token, scope })) if (value) traits.set(name, value);
  return protocol === "auto" ? traits : traits.set("protocol", protocol);
}

/** Drops whole words and steps of a path, and always keeps the last. */
function withoutCommonStart(texts: string[]): string[] {
  const all = texts.map((text) => text.split(/(?<=[ /\\])(?=[^ /\\])/));
  const [first = []] = all;
  const start = first.findIndex((part, at) => all.some((parts) => parts[at] !== part || at === parts.length - 1));
  return all.map((parts) => parts.slice(start).join(""));
}
