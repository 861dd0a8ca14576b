import { Problem } from "../../../base/report/problem.js";
import { isSecretSetting } from "../../../base/secrets/settings.js";
import type { Credentials } from "../../../wire/target/server-shape.js";
import { type HttpTarget, isHttpTarget, type Target } from "../../../wire/target/target.js";
import type { Suite } from "../model.js";
import type { Prepared } from "./prepare.js";

/** By role, the server that a job's tests use. The suite's own is under `undefined`. */
export type Targets = Map<string | undefined, Target>;

interface Resolving {
  find(name: string): Promise<Target>;
  adjust?(target: Target): Target;
}

export async function targetsOf(
  suite: Suite,
  { server, roles }: Prepared,
  { find, adjust = (target) => target }: Resolving,
): Promise<Targets> {
  const resolve = async (entry: Target | string): Promise<Target> => (typeof entry === "string" ? find(entry) : entry);
  const own = server === undefined ? undefined : await resolve(server);
  const targets: Targets = new Map(own ? [[undefined, adjust(own)]] : []);
  for (const [name, role] of roles) {
    const refuse = (message: string, help: string): never => {
      throw new Problem({ code: "file", message, help, location: suite.roles?.[name]?.at.keyLocation });
    };
    const wanted =
      "server" in role ? await resolve(role.server) : withCredentials(own as Target, role.credentials, refuse);
    const target = keepingCredentials(adjust(wanted), wanted, "server" in role ? {} : role.credentials);
    const twin = [...targets].find(([, other]) => sharesSignIn(target, other));
    if (twin) {
      const other = twin[0] === undefined ? "the suite's server" : `the role "${twin[0]}"`;
      refuse(
        `The role "${name}" would use the token of ${other}.`,
        "Give each a clientId, or a cacheFile, of its own.",
      );
    }
    targets.set(name, target);
  }
  return targets;
}

/** A role inherits no credential, or a test could pass on another's rights. */
function withCredentials(
  server: Target,
  { env, ...remote }: Credentials,
  refuse: (message: string, help: string) => never,
): Target {
  if (!isHttpTarget(server)) {
    if (!env || Object.keys(remote).length > 0)
      refuse(
        'A server on stdio takes a role\'s credentials only as "env".',
        'Give the role "env", or a "server" of its own.',
      );
    return { ...server, env: { ...server.env, ...env } };
  }
  if (env) refuse('"env" does not reach a server at a URL.', 'Give the role "headers", or a "server" of its own.');
  return { ...server, ...credentialsOf(remote), url: withoutLogin(server.url) };
}

/** Flags and faces may add to a server, but not change who the role is. */
function keepingCredentials(adjusted: Target, wanted: Target, { env }: Credentials): Target {
  if (!isHttpTarget(adjusted) || !isHttpTarget(wanted)) return { ...adjusted, env: { ...adjusted.env, ...env } };
  const oauth = wanted.oauth && { ...wanted.oauth, browser: adjusted.oauth?.browser };
  return { ...adjusted, ...credentialsOf({ ...wanted, oauth }) };
}

function credentialsOf({ headers, oauth, clientCertFile, clientKeyFile }: Credentials): Credentials {
  return { headers, oauth, clientCertFile, clientKeyFile };
}

function withoutLogin(text: string): string {
  const url = new URL(text);
  const secrets = [...url.searchParams].filter(([key, value]) => key === "key" || isSecretSetting(key, value));
  if (!url.username && !url.password && secrets.length === 0) return text;
  for (const [key] of secrets) url.searchParams.delete(key);
  return Object.assign(url, { username: "", password: "" }).href;
}

function sharesSignIn(one: Target, other: Target): boolean {
  const [a, b] = [(one as HttpTarget).oauth, (other as HttpTarget).oauth];
  if (!a || !b || (one as HttpTarget).url !== (other as HttpTarget).url) return false;
  const isSameClient = a.clientId === b.clientId && a.clientMetadataUrl === b.clientMetadataUrl && a.grant === b.grant;
  return isSameClient && a.cacheFile === b.cacheFile && (a.cacheFile !== undefined || a.scope === b.scope);
}
