import type { Place } from "../files/place.js";
import { list, name, object, oneOf, record, type Shape, text } from "../files/shape.js";
import { Problem } from "../report/problem.js";
import type { Redactor } from "../text/redact.js";
import { headerFault, type Target, TRANSPORTS, urlFault } from "../trace/target.js";

/** A server as a file describes it. Variables are read only when it is about to be used. */
export type ServerEntry = (env: NodeJS.ProcessEnv, redactor: Redactor) => Target;

export const serverShape: Shape<ServerEntry> = object({
  transport: oneOf(TRANSPORTS).describe("By default stdio with a command, and detected with a url.").optional(),
  command: name.describe("The program to start. No shell is used.").optional(),
  args: list(text).optional(),
  cwd: name.describe("A relative path starts at the folder that mcp-workbench runs in.").optional(),
  env: record(text).describe("Laid over the inherited environment.").optional(),
  envPassthrough: list(name).describe("Variables that the server gets even with --minimal-env.").optional(),
  url: name.optional(),
  headers: record(text).optional(),
  headersFromEnv: record(name).describe("For each header, the variable that holds its whole value.").optional(),
}).map((server, at): ServerEntry => {
  const { transport, command, args, cwd, url, headers = {}, headersFromEnv = {} } = server;
  if (!transport && command && url) return at.fail('Give "command" or "url", or choose between them with "transport".');
  if (transport === "stdio" || (!transport && url === undefined)) {
    if (command === undefined)
      return at.fail(`The key "command" is missing${transport ? "" : ', or else "url"'}.`, undefined, "key");
    return (env) => {
      const passed = (server.envPassthrough ?? []).flatMap((key) => (env[key] === undefined ? [] : [[key, env[key]]]));
      return { transport: "stdio", command, args, cwd, env: { ...Object.fromEntries(passed), ...server.env } };
    };
  }
  if (url === undefined) return at.fail('The key "url" is missing.', undefined, "key");
  refuse(urlFault(url), at.child("url"));
  for (const header of Object.entries(headers)) refuse(headerFault(header), at.child("headers", header[0]));
  return (env, redactor) => {
    const fromEnv = Object.entries(headersFromEnv).map(([header, variable]) => {
      const value = env[variable] || unset(variable, header, env, at.child("headersFromEnv", header));
      redactor.addSecret(value);
      return [header, value];
    });
    return { transport, url, headers: { ...headers, ...Object.fromEntries(fromEnv) } };
  };
});

function refuse(fault: string | undefined, at: Place): void {
  if (fault) at.fail(fault);
}

function unset(variable: string, header: string, env: NodeJS.ProcessEnv, at: Place): never {
  throw new Problem({
    code: "file",
    message: `The environment variable ${variable} is ${env[variable] === "" ? "empty" : "not set"}.`,
    help: `It must hold the whole value of the ${header} header, with "Bearer " if the server wants that.`,
    location: at.location,
  });
}
