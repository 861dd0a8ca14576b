import { GRANTS, given, type NetworkSettings, type OAuthSettings } from "./remote-settings.js";
import type { HttpTarget, StdioTarget } from "./target.js";

// The app imports this file too.

/** The groups of a target's settings. Those of `oauth` are under that key, and the others in the target itself. */
interface Groups {
  stdio: Omit<StdioTarget, "transport" | "command" | "args">;
  http: Pick<HttpTarget, "headers" | "oauth">;
  network: NetworkSettings;
  oauth: OAuthSettings;
}
export type Group = keyof Groups;

/** `key` is its name in a target, in YAML and in the Connect form. */
type Field = { [Name in Group]: { group: Name; key: keyof Groups[Name] } }[Group] & {
  /** What its flag takes. Without this it is a switch. A `file` is kept safe from our outputs. */
  value?: string;
  choices?: readonly string[];
  /** It is a mapping. Its flag is given once for each entry, with this between the name and the value. */
  separator?: string;
  /** For editors. YAML cannot set a field that has none. */
  description?: string;
  /** Its label in the Connect form, if it is there. */
  label?: string;
};

/** A server's options by key, in the order of the help. The key gives the flag, and its text in the catalogues. */
// biome-ignore format: a table
const TABLE = {
  env: { group: "stdio", key: "env", value: "name=value", separator: "=", label: "Environment",
    description: "Added to the inherited environment." },
  minimalEnv: { group: "stdio", key: "minimalEnv" },
  cwd: { group: "stdio", key: "cwd", value: "folder", label: "Working directory",
    description: "A relative path starts at the folder that mcp-workbench runs in." },
  header: { group: "http", key: "headers", value: "header", separator: ": ", label: "Headers",
    description: "Sent with every request to the server." },
  oauth: { group: "http", key: "oauth", description: "Sign in when the server asks for it: true, or settings." },
  oauthGrant: { group: "oauth", key: "grant", value: "name", choices: GRANTS, label: "Grant",
    description: "client_credentials needs no person." },
  oauthScope: { group: "oauth", key: "scope", value: "scopes", label: "Scope",
    description: "Scopes with spaces between them, in place of those that the server suggests." },
  oauthClientId: { group: "oauth", key: "clientId", value: "id", label: "Client ID",
    description: "A client that is already registered." },
  oauthClientSecretEnv: { group: "oauth", key: "clientSecretFromEnv", value: "name",
    description: "The variable that holds the client's secret." },
  oauthPrivateKey: { group: "oauth", key: "privateKeyFile", value: "file",
    description: "A PEM key that signs the client's JWT, in place of a secret." },
  oauthClientMetadataUrl: { group: "oauth", key: "clientMetadataUrl", value: "url", label: "Client metadata URL",
    description: "The URL of a Client ID Metadata Document." },
  oauthIssuer: { group: "oauth", key: "issuer", value: "url", label: "Issuer",
    description: "The only authorization server to trust." },
  oauthResource: { group: "oauth", key: "resource", value: "uri", label: "Resource",
    description: 'The resource parameter, in place of the server\'s own URL. "none" leaves it out.' },
  oauthRedirectUri: { group: "oauth", key: "redirectUri", value: "url",
    description: "The loopback URL to listen on for the redirect." },
  oauthCache: { group: "oauth", key: "cacheFile", value: "file",
    description: "Keeps tokens between runs. Do not commit it." },
  proxy: { group: "network", key: "proxy", value: "url",
    description: 'A proxy\'s URL, or "none". By default HTTPS_PROXY, HTTP_PROXY and NO_PROXY decide.' },
  caFile: { group: "network", key: "caFile", value: "file",
    description: "PEM certificates to trust besides the usual ones." },
  clientCert: { group: "network", key: "clientCertFile", value: "file", description: "A PEM client certificate." },
  clientKey: { group: "network", key: "clientKeyFile", value: "file",
    description: "Its private key, if that is not in the same file." },
  blockPrivate: { group: "network", key: "blockPrivate", description: "Refuse loopback and private addresses." },
} as const satisfies Record<string, Field>;

export type FieldTable = typeof TABLE;
export type ServerField = Field & { option: keyof FieldTable };

export const FIELDS = Object.entries(TABLE).map(([option, field]) => ({ option, ...field })) as ServerField[];

export function fieldsOf(...groups: Group[]): ServerField[] {
  return FIELDS.filter(({ group }) => groups.includes(group));
}

/** What `source` has of one group. Flags hold it by `option`, and all else by `key`. */
export function settingsIn<Name extends Group>(
  group: Name,
  source: object,
  by: "key" | "option" = "key",
): Groups[Name] {
  return given(Object.fromEntries(fieldsOf(group).map((field) => [field.key, Reflect.get(source, field[by])])));
}

/** A field's value in a target, or in its YAML. */
export function valueIn(server: object, { group, key }: ServerField): unknown {
  return Reflect.get(group === "oauth" ? Object(Reflect.get(server, "oauth")) : server, key);
}

/** Where a target or its YAML has the option with this key, as in `oauth.scope`. */
export function pathOf(option: string): string | undefined {
  const field = FIELDS.find((each) => each.option === option);
  return field?.group === "oauth" ? `oauth.${field.key}` : field?.key;
}
