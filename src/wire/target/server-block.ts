import { escapePlaceholders } from "../../base/files/shape/placeholders.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import { MASK, Redactor } from "../../base/secrets/redact.js";
import { isSecretVariable } from "../../base/secrets/secret-names.js";
import { isSecretSetting, type Setting, secretsOfSetting, settingsOfArguments } from "../../base/secrets/settings.js";
import { fieldsOf, settingsIn, valueIn } from "./fields.js";
import { headerVariable, isHttpTarget, learnSecrets, type Target } from "./target.js";

// Any other header may be a credential, whatever it is called.
const HARMLESS_HEADER = /^(?:accept(?:-.+)?|content-type|user-agent|origin|host|mcp-protocol-version)$/i;

const CLIENT_SECRET = "the OAuth client's secret";

/** A target as a suite's `server`. Each secret is replaced by a variable, and `variables` says what each must hold. */
export function serverBlock(target: Target): { server: JsonObject; variables: Map<string, string> } {
  const variables = new Map<string, string>();
  const redactor = new Redactor();
  learnSecrets(redactor, target);
  const variableFor = (value: string, suggested: string, purpose: string): string => {
    const holder = Object.keys(process.env).find((name) => process.env[name] === value && isSecretVariable(name));
    const name = holder ?? suggested.replace(/\W+/g, "_");
    variables.set(name, purpose);
    return name;
  };
  const safe = (value: string, suggested: string, purpose: string, setting: Setting = [suggested, value]): Json => {
    const isSecret =
      isSecretSetting(...setting) ||
      secretsOfSetting(...setting).length > 0 ||
      value.includes(MASK) ||
      redactor.text(value) !== value;
    return isSecret ? `\${{ env.${variableFor(value, suggested, purpose)} }}` : escapePlaceholders(value);
  };

  const written = fieldsOf("stdio").flatMap((field) =>
    field.description && !field.separator ? [[field.key, valueIn(target, field)]] : [],
  );
  const settings = settingsOfArguments(target.args ?? []);
  const args = target.args?.map((value, index) =>
    safe(value, `MCP_SERVER_ARG_${index + 1}`, `argument ${index + 1} of the server`, settings[index]),
  );
  const env = mapping(
    Object.entries(target.env ?? {}).map(([name, value]) => [name, safe(value, name, `the server's ${name}`)]),
  );
  const launch = target.command !== undefined && {
    command: escapePlaceholders(target.command),
    args: args?.length ? args : undefined,
    ...escaped(Object.fromEntries(written)),
    env,
  };
  if (isHttpTarget(target)) {
    const headers = Object.entries(target.headers ?? {});
    const fromEnv = headers.filter(([name]) => !HARMLESS_HEADER.test(name));
    const { browser: _, clientSecret, ...oauth } = target.oauth ?? {};
    if (clientSecret) oauth.clientSecretFromEnv = variableFor(clientSecret, "MCP_CLIENT_SECRET", CLIENT_SECRET);
    else if (oauth.clientSecretFromEnv) variables.set(oauth.clientSecretFromEnv, CLIENT_SECRET);
    const server = {
      // Beside a command and a url, a transport would choose one of the two.
      ...(launch || { transport: target.transport }),
      url: safe(target.url, "MCP_SERVER_URL", "the server's URL"),
      headers: mapping(
        headers
          .filter(([name]) => HARMLESS_HEADER.test(name))
          .map(([name, value]) => [name, escapePlaceholders(value)]),
      ),
      headersFromEnv: mapping(
        fromEnv.map(([name, value]) => [
          name,
          variableFor(value, headerVariable(name), `the whole value of the ${name} header`),
        ]),
      ),
      oauth: target.oauth && (escaped(oauth) ?? true),
      ...escaped(settingsIn("network", target)),
      ...(target.proxy && { proxy: safe(target.proxy, "MCP_PROXY", "the proxy's URL") }),
    };
    return { server, variables };
  }
  return { server: { transport: "stdio", ...launch }, variables };
}

function escaped(settings: object): JsonObject | undefined {
  return mapping(
    Object.entries(settings).map(([key, value]) => [
      key,
      typeof value === "string" ? escapePlaceholders(value) : value,
    ]),
  );
}

function mapping(entries: [string, Json][]): JsonObject | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
