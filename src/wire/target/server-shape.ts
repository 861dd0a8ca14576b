import type { Place } from "../../base/files/shape/place.js";
import {
  boolean,
  type Fields,
  list,
  mismatch,
  name,
  needsOneOf,
  object,
  oneOf,
  record,
  Shape,
  text,
} from "../../base/files/shape/shape.js";
import { isObject } from "../../base/json/value.js";
import { Problem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { fieldsOf, type Group, type ServerField, settingsIn } from "./fields.js";
import { given } from "./remote-settings.js";
import { type HttpTarget, headerFault, type StdioTarget, type Target, TRANSPORTS, urlFault } from "./target.js";

/** A server as a file describes it. Variables are read only when it is about to be used. */
export type ServerEntry = (env: NodeJS.ProcessEnv, redactor: Redactor) => Target;

function shapesOf(...groups: Group[]): Fields {
  const shapes = fieldsOf(...groups).flatMap((field) =>
    field.description ? [[field.key, shapeOf(field).describe(field.description).optional()]] : [],
  );
  return Object.fromEntries(shapes);
}

function shapeOf({ key, value, choices, separator }: ServerField): Shape<unknown> {
  if (key === "oauth") return oauth;
  if (choices) return oneOf(choices);
  return separator ? record(text) : value ? name : boolean;
}

const oauthSettings = object(shapesOf("oauth"));
const oauth = new Shape({ anyOf: [{ type: "boolean" }, oauthSettings.schema] }, (value, at) => {
  if (typeof value === "boolean") return value ? {} : undefined;
  return isObject(value) ? given(oauthSettings.read(value, at)) : mismatch(at, "true, false or a mapping", value);
});

const fromEnvShape = record(name).describe("For each header, the variable that holds its whole value.").optional();

export const serverShape: Shape<ServerEntry> = object({
  transport: oneOf(TRANSPORTS)
    .describe(
      "By default stdio with a command, and detected with a url. With both keys it chooses one, and the other is ignored.",
    )
    .optional(),
  command: name.describe("The program to start. No shell is used. With a url too, it is reached there.").optional(),
  args: list(text).optional(),
  ...shapesOf("stdio"),
  envPassthrough: list(name).describe("Variables that the server gets even with --minimal-env.").optional(),
  url: name.optional(),
  ...shapesOf("http", "network"),
  headersFromEnv: fromEnvShape,
})
  .constrain(needsOneOf("command", "url"))
  .map((server, at): ServerEntry => {
    const { transport, command, args, url, headersFromEnv = {} } = server;
    const local = settingsIn("stdio", server);
    const { headers = {}, ...remote } = { ...settingsIn("http", server), ...settingsIn("network", server) };
    const launchWith = (env: NodeJS.ProcessEnv, command: string): Omit<StdioTarget, "transport"> => {
      const passed = (server.envPassthrough ?? []).flatMap((key) => (env[key] === undefined ? [] : [[key, env[key]]]));
      return { command, args, ...local, env: { ...Object.fromEntries(passed), ...local.env } };
    };
    if (transport === "stdio" || (!transport && url === undefined)) {
      if (command === undefined)
        return at.fail(`The key "command" is missing${transport ? "" : ', or else "url"'}.`, undefined, "key");
      const [mismatch] = url === undefined ? Object.keys(remote) : [];
      if (mismatch) at.child(mismatch).fail(`"${mismatch}" applies only to a server with a "url".`, undefined, "key");
      return (env) => ({ transport: "stdio", ...launchWith(env, command) });
    }
    if (url === undefined) return at.fail('The key "url" is missing.', undefined, "key");
    refuse(urlFault(url), at.child("url"));
    const headersIn = readHeaders(headers, headersFromEnv, at);
    return (env, redactor) => {
      const started = !transport && command !== undefined && launchWith(env, command);
      return { ...started, transport, url, headers: headersIn(env, redactor), ...remote };
    };
  });

const CREDENTIAL_KEYS = ["headers", "oauth", "clientCertFile", "clientKeyFile", "env"] as const;

/** Who a client is to a server. */
export type Credentials = Pick<HttpTarget, (typeof CREDENTIAL_KEYS)[number]>;
export type CredentialsEntry = (env: NodeJS.ProcessEnv, redactor: Redactor) => Credentials;

const settings = shapesOf("stdio", "http", "network");

export const credentialsShape: Shape<CredentialsEntry> = object({
  ...(Object.fromEntries(CREDENTIAL_KEYS.map((key) => [key, settings[key]])) as Fields),
  headersFromEnv: fromEnvShape,
}).map(({ headersFromEnv, ...read }, at): CredentialsEntry => {
  const written: Credentials = given(read);
  if (!written.headers && !headersFromEnv) return () => written;
  const headersIn = readHeaders(written.headers ?? {}, headersFromEnv ?? {}, at);
  return (env, redactor) => ({ ...written, headers: headersIn(env, redactor) });
});

type Headers = Record<string, string>;

function readHeaders(
  headers: Headers,
  headersFromEnv: Headers,
  at: Place,
): (env: NodeJS.ProcessEnv, redactor: Redactor) => Headers {
  for (const header of Object.entries(headers)) refuse(headerFault(header), at.child("headers", header[0]));
  for (const header of Object.keys(headersFromEnv))
    refuse(headerFault([header, ""]), at.child("headersFromEnv", header));
  const overridden = Object.keys(headersFromEnv).map((header) => header.toLowerCase());
  const kept = Object.entries(headers).filter(([header]) => !overridden.includes(header.toLowerCase()));
  return (env, redactor) => {
    const fromEnv = Object.entries(headersFromEnv).map(([header, variable]) => {
      const place = at.child("headersFromEnv", header);
      // HTTP ignores white space around a value, and a file with CRLF line ends leaves some in a variable.
      const value = env[variable]?.trim() || unset(variable, header, env, place);
      redactor.addSecret(value);
      const fault = headerFault([header, value]);
      if (fault)
        throw new Problem({
          code: "file",
          message: fault,
          help: `It comes from ${variable}.`,
          location: place.location,
        });
      return [header, value];
    });
    return Object.fromEntries([...kept, ...fromEnv]);
  };
}

function refuse(fault: string | undefined, at: Place): void {
  if (fault) at.fail(fault);
}

function unset(variable: string, header: string, env: NodeJS.ProcessEnv, at: Place): never {
  throw new Problem({
    code: "file",
    message: `The environment variable ${variable} is ${env[variable] === undefined ? "not set" : "empty"}.`,
    help: `It must hold the whole value of the ${header} header, with "Bearer " if the server wants that.`,
    location: at.location,
  });
}
