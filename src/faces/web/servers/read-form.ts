import { z } from "zod";
import { tryParseJson } from "../../../base/json/codec.js";
import { isObject, type JsonObject } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { splitWords } from "../../../base/text/command-words.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import { rootAt } from "../../../services/client/roots.js";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { GRANTS, type OAuthSettings, oauthFault } from "../../../wire/target/remote-settings.js";
import {
  type HttpTarget,
  headerFault,
  isHttpTarget,
  type StdioTarget,
  type Target,
  urlFault,
} from "../../../wire/target/target.js";
import { type ConnectForm, forOAuthTexts, originOf, type Pair } from "./form.js";
import type { Plan } from "./server.js";

const text = z.string();
const pairs = z.array(z.tuple([text, text]));

export const connectForm: z.ZodType<ConnectForm> = z.object({
  kind: z.enum(["command", "url"]),
  command: text,
  cwd: text,
  env: pairs,
  url: text,
  startCommand: text,
  transport: z.enum(["auto", "streamable-http", "sse"]),
  auth: z.enum(["none", "bearer", "header", "oauth"]),
  token: text,
  headers: pairs,
  grant: z.enum(GRANTS),
  ...forOAuthTexts(() => text),
  clientSecret: text,
  protocol: z.enum(PROTOCOL_CHOICES),
  roots: text,
  sampling: z.enum(["ask", "answer", "off"]),
  samplingText: text,
  elicitation: z.enum(["ask", "accept", "decline", "cancel", "off"]),
  elicitationContent: text,
  apps: z.enum(["on", "off"]),
});

/** The plan that a form describes. When editing, settings that the form has no field for are kept. */
export function planOf(form: ConnectForm, edited?: Plan): Plan {
  const before = edited && isSameServer(form, edited.target) ? edited : undefined;
  return {
    name: before?.name,
    target: form.kind === "url" ? httpTarget(form, before?.target) : stdioTarget(form, before?.target),
    protocolVersion: form.protocol,
    fixtures: fixturesOf(form),
    plainHost: form.apps === "off",
    withheld: (["sampling", "elicitation"] as const).filter((name) => form[name] === "off"),
  };
}

/** Headers and certificates that the user cannot see must not go to another host. */
function isSameServer(form: ConnectForm, target: Target): boolean {
  if (!isHttpTarget(target)) return form.kind === "command" && splitWords(form.command)?.[0] === target.command;
  return form.kind === "url" && originOf(form) === originOf({ ...form, url: target.url });
}

function stdioTarget(form: ConnectForm, before: Target | undefined): StdioTarget {
  const words = splitWords(form.command);
  if (!words) throw usageProblem("The command has a quote that is not closed.");
  const [command, ...args] = words;
  if (!command) throw usageProblem("The command is empty.", "Write what starts the server, such as node server.js.");
  if (/^\w+=/.test(command))
    throw usageProblem("The command starts with a variable, and no shell is used.", "Put it under Environment.");
  const env = named(form.env, "variable").map(([name, value]): Pair => {
    const passed = value || process.env[name];
    if (passed !== undefined) return [name, passed];
    throw usageProblem(`The variable ${name} has no value, and is not set.`, 'Give it one, or "" for an empty one.');
  });
  const variables = Object.fromEntries(env.map(([name, value]) => [name, value === '""' ? "" : value]));
  return { ...(before as StdioTarget | undefined), command, args, cwd: form.cwd.trim() || undefined, env: variables };
}

function httpTarget(form: ConnectForm, edited: Target | undefined): HttpTarget {
  const before = edited as HttpTarget | undefined;
  const url = form.url.trim();
  refuse(url === "" ? "The URL is empty." : urlFault(url));
  const staysOAuth = form.auth === "oauth" && before?.oauth;
  const { command, args, cwd, env }: Partial<StdioTarget> =
    form.startCommand.trim() === "" ? {} : stdioTarget({ ...form, command: form.startCommand }, undefined);
  return {
    ...before,
    ...{ command, args, cwd, env },
    url,
    transport: form.transport === "auto" ? undefined : form.transport,
    headers: staysOAuth ? before.headers : Object.fromEntries(credentialHeaders(form)),
    oauth: form.auth === "oauth" ? oauthOf(form, before?.oauth) : undefined,
  };
}

export function credentialHeaders({ kind, auth, token, headers }: ConnectForm): Pair[] {
  if (kind !== "url" || auth === "none" || auth === "oauth") return [];
  const bare = token.trim().replace(/^Bearer +/i, "");
  if (auth === "bearer" && bare === "") throw usageProblem("The bearer token is empty.");
  const given: Pair[] = auth === "bearer" ? [["Authorization", `Bearer ${bare}`]] : named(headers, "header");
  if (given.length === 0) throw usageProblem("The custom header needs a name and a value.");
  return given.map(([name, value]) => {
    refuse(value.trim() === "" ? `The header ${name} has no value.` : headerFault([name, value.trim()]));
    return [name, value.trim()];
  });
}

function oauthOf(form: ConnectForm, before: OAuthSettings | undefined): OAuthSettings {
  const filled = (value: string): string | undefined => value.trim() || undefined;
  const [clientId, clientSecret] = [filled(form.clientId), filled(form.clientSecret)];
  const keepsProof = clientId === before?.clientId && clientSecret === undefined;
  const oauth: OAuthSettings = {
    ...before,
    ...(!keepsProof && { clientSecretFromEnv: undefined, privateKeyFile: undefined }),
    // A sign-in is looked up by its settings, so the default must keep its earlier spelling.
    grant: form.grant === "authorization_code" && before?.grant !== form.grant ? undefined : form.grant,
    ...forOAuthTexts((key) => filled(form[key])),
    clientSecret,
  };
  refuse(oauthFault(oauth));
  return oauth;
}

function fixturesOf(form: ConnectForm): Fixtures {
  const roots = form.roots.split("\n").flatMap((line) => (line.trim() ? [rootAt(line.trim())] : []));
  return {
    roots: roots.length > 0 ? roots : undefined,
    sampling: form.sampling === "answer" ? { content: { type: "text", text: form.samplingText } } : undefined,
    elicitation: elicitationOf(form),
  };
}

function elicitationOf({ elicitation: action, elicitationContent }: ConnectForm): JsonObject | undefined {
  if (action === "ask" || action === "off") return undefined;
  if (action !== "accept" || elicitationContent.trim() === "") return { action };
  const content = tryParseJson(elicitationContent);
  if (isObject(content)) return { action, content };
  throw usageProblem("The answer to an elicitation is not a JSON object.", 'For example: {"name": "Tester"}');
}

/** Rows that were left blank are dropped. */
function named(rows: Pair[], what: string): Pair[] {
  const filled = rows.map(([name, value]): Pair => [name.trim(), value]).filter((row) => row.join("") !== "");
  const names = filled.map(([name]) => name);
  refuse(names.includes("") ? `A ${what} has a value but no name.` : undefined);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  refuse(repeated && `The ${what} ${repeated} is given twice.`);
  return filled;
}

function refuse(fault: string | undefined): void {
  if (fault) throw usageProblem(fault);
}
