import { flagFor } from "../../base/report/advice.js";
import { type FieldTable, type ServerField, settingsIn } from "../../wire/target/fields.js";
import type { Browser } from "../../wire/target/remote-settings.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { Output } from "../terminal/output.js";

type FlagValue<Field> = Field extends { separator: string }
  ? string[]
  : Field extends { value: string }
    ? string
    : boolean;
export type FieldFlags = { [Option in keyof FieldTable]?: FlagValue<FieldTable[Option]> };

const browsers = new WeakMap<Output, Browser>();

/** Applies the flags, overriding a server's own settings. Any `--oauth-…` implies `--oauth`. */
export function withRemoteFlags(target: HttpTarget, flags: FieldFlags, output: Output): HttpTarget {
  const oauth = settingsIn("oauth", flags, "option");
  const adjusted = { ...target, ...settingsIn("network", flags, "option") };
  const isAskedFor = flags.oauth || Object.keys(oauth).length > 0;
  // A token on the command line replaces the sign-in that a file describes.
  const hasToken = flags.header?.some((header) => /^\s*authorization\s*:/i.test(header));
  if (!isAskedFor && (!target.oauth || hasToken)) return { ...adjusted, oauth: undefined };
  return { ...adjusted, oauth: { ...target.oauth, ...oauth, browser: browserOf(output) } };
}

/** What is given for these fields, by the flag that an error shows. */
export function fieldFlagsGiven(flags: FieldFlags, fields: ServerField[]): Record<string, true> {
  const given = fields.filter(({ option }) => flags[option]);
  return Object.fromEntries(given.map(({ group, option }) => [flagFor(group === "oauth" ? group : option), true]));
}

/** One for the whole command, so that its connections share a sign-in. */
function browserOf(output: Output): Browser {
  const hasTerminal = process.stderr.isTTY === true;
  const browser: Browser = browsers.get(output) ?? {
    isAvailable: hasTerminal || Boolean(process.env.BROWSER),
    warn: (message) => output.warn(message),
    async open(page) {
      const text = `${output.messages.common.signIn}\n\n  ${page.href}\n`;
      output.status("");
      // With --json, messages are delayed until the end, but the user needs this one now.
      if (output.isJson && hasTerminal) process.stderr.write(`${text}\n`);
      else output.remark(text);
      const launch = (await import("../../services/auth/index.js")).launchBrowser(page);
      return hasTerminal ? launch.catch(() => undefined) : launch;
    },
  };
  browsers.set(output, browser);
  return browser;
}
