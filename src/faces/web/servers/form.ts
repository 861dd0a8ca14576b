import { isSecretVariable } from "../../../base/secrets/secret-names.js";
import type { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { type FieldTable, fieldsOf } from "../../../wire/target/fields.js";
import type { GRANTS } from "../../../wire/target/remote-settings.js";

// The app imports this file too.

type OAuthText = Exclude<
  Extract<FieldTable[keyof FieldTable], { group: "oauth"; label: string }>,
  { choices: unknown }
>["key"];

/** The OAuth settings that the form has a text field for. */
export const OAUTH_TEXTS = fieldsOf("oauth").flatMap(({ key, label, choices }) =>
  label && !choices ? key : [],
) as OAuthText[];

export function forOAuthTexts<Value>(valueFor: (key: OAuthText) => Value): Record<OAuthText, Value> {
  return Object.fromEntries(OAUTH_TEXTS.map((key) => [key, valueFor(key)])) as Record<OAuthText, Value>;
}

export type Pair = [name: string, value: string];

/** The Connect form, as it was typed. The browser's history stores it, so a field never changes its meaning. */
export interface ConnectForm extends Record<OAuthText, string> {
  kind: "command" | "url";
  command: string;
  cwd: string;
  env: Pair[];
  url: string;
  /** What starts the server at `url`, if we are to. `cwd` and `env` then apply to it. */
  startCommand: string;
  transport: "auto" | "streamable-http" | "sse";
  auth: "none" | "bearer" | "header" | "oauth";
  token: string;
  headers: Pair[];
  grant: (typeof GRANTS)[number];
  clientSecret: string;
  protocol: (typeof PROTOCOL_CHOICES)[number];
  /** One folder or URI on each line. */
  roots: string;
  sampling: "ask" | "answer" | "off";
  samplingText: string;
  elicitation: "ask" | "accept" | "decline" | "cancel" | "off";
  /** A JSON object, or nothing for the defaults of the server's form. */
  elicitationContent: string;
  apps: "on" | "off";
}

export const BLANK_FORM: ConnectForm = {
  kind: "command",
  command: "",
  cwd: "",
  env: [],
  url: "",
  startCommand: "",
  transport: "auto",
  auth: "none",
  token: "",
  headers: [],
  grant: "authorization_code",
  ...forOAuthTexts(() => ""),
  clientSecret: "",
  protocol: "auto",
  roots: "",
  sampling: "ask",
  samplingText: "",
  elicitation: "ask",
  elicitationContent: "",
  apps: "on",
};

/** Where the form's credentials go, once its URL is whole. */
export function originOf({ kind, url }: ConnectForm): string | undefined {
  return kind === "url" && URL.canParse(url) ? new URL(url).origin : undefined;
}

/** A word such as `prod`, or a path of words such as `data/dev.db`. */
const PLAIN_SETTING = /^[./]*[a-z]{1,12}(?:[./][a-z]{1,12})*$/;

/** Any header or variable may be a credential, whatever its name. Only a plain setting stays, to tell servers apart. */
export function withoutCredentials(form: ConnectForm): ConnectForm {
  const headers = form.headers.map(([name]): Pair => [name, ""]);
  const env = form.env.map(
    ([name, value]): Pair => [name, PLAIN_SETTING.test(value) && !isSecretVariable(name) ? value : ""],
  );
  return { ...form, token: "", clientSecret: "", headers, env };
}
