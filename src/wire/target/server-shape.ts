import type { Place } from "../../base/files/shape/place.js";
import { list, name, needsOneOf, object, oneOf, record, type Shape, text } from "../../base/files/shape/shape.js";
import { Problem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { given, networkSettingsOf } from "./remote-settings.js";
import { REMOTE_FIELDS } from "./remote-shape.js";
import { headerFault, type Target, TRANSPORTS, urlFault } from "./target.js";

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
  ...REMOTE_FIELDS,
})
  .constrain(needsOneOf("command", "url"))
  .map((server, at): ServerEntry => {
    const { transport, command, args, cwd, url, headers = {}, headersFromEnv = {} } = server;
    const remote = given({ oauth: server.oauth, ...networkSettingsOf(server) });
    if (!transport && command && url)
      return at.fail('Give "command" or "url", or choose between them with "transport".');
    if (transport === "stdio" || (!transport && url === undefined)) {
      if (command === undefined)
        return at.fail(`The key "command" is missing${transport ? "" : ', or else "url"'}.`, undefined, "key");
      const [mismatch] = url === undefined ? Object.keys(remote) : [];
      if (mismatch) at.child(mismatch).fail(`"${mismatch}" applies only to a server with a "url".`, undefined, "key");
      return (env) => {
        const passed = (server.envPassthrough ?? []).flatMap((key) =>
          env[key] === undefined ? [] : [[key, env[key]]],
        );
        return { transport: "stdio", command, args, cwd, env: { ...Object.fromEntries(passed), ...server.env } };
      };
    }
    if (url === undefined) return at.fail('The key "url" is missing.', undefined, "key");
    refuse(urlFault(url), at.child("url"));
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
      return { transport, url, headers: Object.fromEntries([...kept, ...fromEnv]), ...remote };
    };
  });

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
