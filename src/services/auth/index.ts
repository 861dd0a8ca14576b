import { usageProblem } from "../../base/report/problem.js";
import { settingsIn } from "../../wire/target/fields.js";
import { type Browser, given, oauthFault } from "../../wire/target/remote-settings.js";
import { basicAuthorization, type HttpTarget, urlFault } from "../../wire/target/target.js";
import { NAMED_BROWSER } from "./browser.js";
import { SignIn } from "./sign-in.js";

export { launchBrowser } from "./browser.js";
export { openPrivateLink } from "./private-link.js";
export type { Remedy, SignIn } from "./sign-in.js";

const signIns = new WeakMap<Browser, Map<string, SignIn>>();

/** The one sign-in of this server, these settings and this browser, however many connections ask for it. */
export function signInFor(target: HttpTarget): SignIn {
  const { browser = NAMED_BROWSER, ...settings } = target.oauth ?? {};
  const fault = urlFault(target.url) ?? oauthFault(settings) ?? rivalCredentials(target);
  if (fault) throw usageProblem(fault);
  const key = JSON.stringify([target.url, Object.entries(given(settings)).sort(), settingsIn("network", target)]);
  const known = signIns.get(browser) ?? new Map<string, SignIn>();
  const signIn = known.get(key) ?? new SignIn(target, settings, browser);
  signIns.set(browser, known.set(key, signIn));
  return signIn;
}

/** Forgets the tokens, those in the cache file too, and any sign-in that failed. */
export function signOut(target: HttpTarget): void {
  signInFor(target).forget();
}

function rivalCredentials({ url, headers = {} }: HttpTarget): string | undefined {
  const hasOwn = basicAuthorization(new URL(url)) || Object.keys(headers).some((name) => /^authorization$/i.test(name));
  return hasOwn
    ? "OAuth sets the Authorization header, so you cannot also pass your own. Remove one of them."
    : undefined;
}
