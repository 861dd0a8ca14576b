import { stringifyJson } from "../../../base/json/codec.js";
import { textAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { MASK, type Redactor } from "../../../base/secrets/redact.js";
import { isSecretVariable } from "../../../base/secrets/secret-names.js";
import { joinWords } from "../../../base/text/command-words.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import { type HttpTarget, isHttpTarget, type StdioTarget } from "../../../wire/target/target.js";
import { BLANK_FORM, type ConnectForm, forOAuthTexts, originOf, type Pair } from "./form.js";
import type { Plan } from "./server.js";

const MAY_HOLD_SECRETS = ["command", "url", "startCommand", "token", "clientSecret", "elicitationContent"] as const;

/** The form that describes a plan, secrets and all. */
export function formOf({
  target,
  protocolVersion = "auto",
  fixtures = {},
  withheld = [],
  plainHost,
}: Plan): ConnectForm {
  const { roots = [], sampling, elicitation } = fixtures;
  const action = (["accept", "decline", "cancel"] as const).find((each) => each === elicitation?.action);
  return {
    ...BLANK_FORM,
    ...(isHttpTarget(target) ? httpFields(target) : stdioFields(target)),
    protocol: protocolVersion === "legacy-first" ? "auto" : protocolVersion,
    roots: roots.map(({ uri }) => uri).join("\n"),
    sampling: withheld.includes("sampling") ? "off" : sampling ? "answer" : "ask",
    apps: plainHost ? "off" : "on",
    samplingText: textAt(sampling, "content", "text") ?? "",
    elicitation: withheld.includes("elicitation") ? "off" : (action ?? "ask"),
    elicitationContent: elicitation?.content === undefined ? "" : stringifyJson(elicitation.content),
  };
}

function stdioFields({ command, args = [], cwd = "", env = {} }: StdioTarget): Partial<ConnectForm> {
  const rows = Object.entries(env).map(([name, value]): Pair => [name, value || '""']);
  return { kind: "command", command: joinWords([command, ...args]), cwd, env: rows };
}

function httpFields(target: HttpTarget): Partial<ConnectForm> {
  const { url, transport, headers = {}, oauth } = target;
  const launch = launchOf(target);
  const { command: startCommand = "", cwd = "", env = [] } = launch ? stdioFields(launch) : {};
  const place = { kind: "url", url, startCommand, cwd, env, transport: transport ?? "auto" } as const;
  if (oauth) {
    const { grant = BLANK_FORM.grant, clientSecret = "" } = oauth;
    return { ...place, auth: "oauth", grant, clientSecret, ...forOAuthTexts((key) => oauth[key] ?? "") };
  }
  const rows = Object.entries(headers);
  const token = rows.length === 1 ? /^authorization,bearer (.+)$/i.exec(String(rows[0]))?.[1] : undefined;
  if (token) return { ...place, auth: "bearer", token };
  return { ...place, auth: rows.length > 0 ? "header" : "none", headers: rows };
}

/** The form as the app may see it. */
export function maskedForm(form: ConnectForm, redactor: Redactor): ConnectForm {
  if (!redactor.masks) return form;
  return {
    ...form,
    command: redactor.text(form.command),
    url: redactor.text(form.url),
    startCommand: redactor.text(form.startCommand),
    elicitationContent: redactor.text(form.elicitationContent),
    token: form.token && MASK,
    clientSecret: form.clientSecret && MASK,
    headers: form.headers.map(([name]) => [name, MASK]),
    env: form.env.map(([name, value]) => [name, isSecretVariable(name) ? MASK : redactor.text(value)]),
  };
}

/** Restores the secrets in the fields that the user left unedited, but no credential for another origin. */
export function unmaskedForm(form: ConnectForm, before: ConnectForm, redactor: Redactor): ConnectForm {
  const original =
    originOf(form) === originOf(before) ? before : { ...before, token: "", clientSecret: "", headers: [] };
  const shown = maskedForm(original, redactor);
  const restored = { ...form };
  for (const field of MAY_HOLD_SECRETS) if (form[field] === shown[field]) restored[field] = original[field];
  for (const field of ["env", "headers"] as const) {
    restored[field] = form[field].map(
      (row) => original[field].find((_, index) => String(shown[field][index]) === String(row)) ?? row,
    );
  }
  return restored;
}

/** The form without the credentials that it took over from `original`, if it now leads to another origin. */
export function withoutStrayCredentials(form: ConnectForm, original: ConnectForm): ConnectForm {
  if (originOf(form) === originOf(original)) return form;
  const own = (field: "token" | "clientSecret"): string => (form[field] === original[field] ? "" : form[field]);
  const isTakenOver = (value: string): boolean => original.headers.some(([, old]) => old === value);
  const headers = form.headers.map(([name, value]): Pair => [name, isTakenOver(value) ? "" : value]);
  return { ...form, token: own("token"), clientSecret: own("clientSecret"), headers };
}

export function refuseMasks(form: ConnectForm): void {
  const values = [...MAY_HOLD_SECRETS.map((field) => form[field]), ...form.env.flat(), ...form.headers.flat()];
  if (!values.some((value) => value.includes(MASK))) return;
  throw usageProblem(`A field still has ${MASK} in place of a secret.`, "Type the secret again.");
}
