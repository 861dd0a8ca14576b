import { settingsIn } from "./fields.js";
import type { StdioTarget, Target } from "./target.js";

/** The process that we start for a target, whether we then talk to it on stdio or at a URL. */
export function launchOf(target: Target): StdioTarget | undefined {
  const { command, args } = target as Partial<StdioTarget>;
  return command === undefined ? undefined : { command, args, ...settingsIn("stdio", target) };
}

/** Where a server that we start is to listen. Only one can be there at a time. */
export function addressOf(target: Target): string | undefined {
  if (!("url" in target) || !launchOf(target) || !URL.canParse(target.url)) return undefined;
  return new URL(target.url).host.replace(/^(?:localhost|0\.0\.0\.0|\[::1?\])(?=:|$)/, "127.0.0.1");
}
