import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { advice } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import { splitWords } from "../../base/text/command-words.js";
import type { Browser } from "../../wire/target/remote-settings.js";

/** The default browser. A library cannot show a link, so it uses the one that BROWSER names. */
export const NAMED_BROWSER: Browser = {
  get isAvailable() {
    return Boolean(process.env.BROWSER);
  },
  open: launchBrowser,
};

export function nobodyThere(): Problem {
  return new Problem({
    code: "auth",
    message: "It is interactive, but there is no terminal to show the link in and BROWSER is not set.",
    help: advice`Use {oauthGrant client_credentials}, an {oauthCache} file from an earlier sign-in, or a token in {header}.`,
  });
}

/** Starts BROWSER or the system's opener, with no shell. It rejects if that fails, and may stay pending. */
export function launchBrowser({ href }: URL): Promise<undefined> {
  const [command = "", ...words] = browserCommand();
  const args = words.some((word) => word.includes("%s"))
    ? words.map((word) => word.replace("%s", () => href))
    : [...words, href];
  return new Promise((resolve, reject) => {
    const fail = (why: string): void =>
      reject(
        new Problem({ code: "auth", message: `The browser "${command}" ${why}.`, help: "Check the variable BROWSER." }),
      );
    // It is the user's, and may hold other tabs, so it outlives us.
    spawn(command, args, { stdio: "ignore", detached: true })
      .on("error", (error: NodeJS.ErrnoException) => fail(`could not be started (${error.code})`))
      .on("exit", (code) => (code ? fail(`exited with code ${code}`) : resolve(undefined)))
      .unref();
  });
}

export function browserCommand(): string[] {
  const named = process.env.BROWSER?.trim();
  if (named) return existsSync(named) ? [named] : (splitWords(named) ?? named.split(/ +/));
  if (process.platform === "win32") return ["rundll32", "url.dll,FileProtocolHandler"];
  return [process.platform === "darwin" ? "open" : "xdg-open"];
}
