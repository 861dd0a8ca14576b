import { type Browser, given, type NetworkSettings, type OAuthSettings } from "../../wire/target/remote-settings.js";
import type { HttpTarget } from "../../wire/target/target.js";
import type { Output } from "../terminal/output.js";

export interface RemoteFlags {
  header?: string[];
  oauth?: boolean;
  oauthGrant?: OAuthSettings["grant"];
  oauthScope?: string;
  oauthClientId?: string;
  oauthClientSecretEnv?: string;
  oauthPrivateKey?: string;
  oauthClientMetadataUrl?: string;
  oauthIssuer?: string;
  oauthRedirectUri?: string;
  oauthCache?: string;
  proxy?: string;
  caFile?: string;
  clientCert?: string;
  clientKey?: string;
  blockPrivate?: boolean;
}

const browsers = new WeakMap<Output, Browser>();

/** Lays the flags over a server's own settings. Any `--oauth-…` implies `--oauth`. */
export function withRemoteFlags(target: HttpTarget, flags: RemoteFlags, output: Output): HttpTarget {
  const oauth = oauthIn(flags);
  const adjusted = { ...target, ...networkIn(flags) };
  const isAskedFor = flags.oauth || Object.keys(oauth).length > 0;
  // A token on the command line replaces the sign-in that a file describes.
  const hasToken = flags.header?.some((header) => /^\s*authorization\s*:/i.test(header));
  if (!isAskedFor && (!target.oauth || hasToken)) return { ...adjusted, oauth: undefined };
  return { ...adjusted, oauth: { ...target.oauth, ...oauth, browser: browserOf(output) } };
}

/** What is given that only a server with a URL can use, by the name that an error shows. */
export function remoteFlagsGiven(flags: RemoteFlags): Record<string, unknown> {
  return {
    "--oauth": flags.oauth || Object.keys(oauthIn(flags)).length > 0,
    "--proxy": flags.proxy,
    "--ca-file": flags.caFile,
    "--client-cert": flags.clientCert,
    "--client-key": flags.clientKey,
    "--block-private": flags.blockPrivate,
  };
}

function networkIn({ proxy, caFile, clientCert, clientKey, blockPrivate }: RemoteFlags): NetworkSettings {
  return given({ proxy, caFile, clientCertFile: clientCert, clientKeyFile: clientKey, blockPrivate });
}

function oauthIn(flags: RemoteFlags): OAuthSettings {
  return given({
    grant: flags.oauthGrant,
    scope: flags.oauthScope,
    clientId: flags.oauthClientId,
    clientSecretFromEnv: flags.oauthClientSecretEnv,
    privateKeyFile: flags.oauthPrivateKey,
    clientMetadataUrl: flags.oauthClientMetadataUrl,
    issuer: flags.oauthIssuer,
    redirectUri: flags.oauthRedirectUri,
    cacheFile: flags.oauthCache,
  });
}

/** One for the whole command, which is what makes its connections share a sign-in. */
function browserOf(output: Output): Browser {
  const hasTerminal = process.stderr.isTTY === true;
  const browser: Browser = browsers.get(output) ?? {
    isAvailable: hasTerminal || Boolean(process.env.BROWSER),
    warn: (message) => output.warn(message),
    async open(page) {
      const text = `${output.messages.common.signIn}\n\n  ${page.href}\n`;
      output.status("");
      // With --json remarks are held back until the end, which a person cannot wait for.
      if (output.isJson && hasTerminal) process.stderr.write(`${text}\n`);
      else output.remark(text);
      const launch = (await import("../../services/auth/index.js")).launchBrowser(page);
      return hasTerminal ? launch.catch(() => undefined) : launch;
    },
  };
  browsers.set(output, browser);
  return browser;
}
