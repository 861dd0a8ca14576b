import { IssuerMismatchError } from "@modelcontextprotocol/client";
import { stringifyJson } from "../../base/json/codec.js";
import { type Json, textAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, messageOf, Problem, type ProblemData } from "../../base/report/problem.js";
import type { OAuthExchange } from "../../wire/trace/events.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";

type Explanation = Omit<ProblemData, "code">;

const helpByCode = (): Map<string, string> =>
  new Map([
    ["access_denied", "The user or a policy denied access. Sign in as someone who has access."],
    ["invalid_client", "Check the client id and its secret or key, and that they belong to this authorization server."],
    ["unauthorized_client", "Allow this grant for the client, at the authorization server."],
    ["unsupported_grant_type", advice`Choose another grant with {oauthGrant}.`],
    ["invalid_scope", advice`Choose scopes that the client may have with {oauthScope}.`],
    [
      "invalid_target",
      `Register the MCP server's URL as a resource, at the authorization server. ${resourceHint()}`.trimEnd(),
    ],
    ["invalid_redirect_uri", advice`Name a redirect URI that it accepts with {oauthRedirectUri}.`],
  ]);

function resourceHint(): string {
  return advice`To leave the resource parameter out, use {oauthResource none}, or give that option another URI.`;
}

// Entra's codes for a resource parameter that it does not support, does not know, or finds at odds with the scopes.
const ENTRA_RESOURCE = /\bAADSTS(?:901002|500011|9010010)\b/;

export function refusal(message: string, help?: string): Problem {
  return new Problem({ code: "auth", message, help });
}

/** Two URLs that have to be the same. Both are shown, since the difference is often one character. */
export function mismatch(message: string, expected: string, received: string | undefined, help: string): Problem {
  const isSlash = expected.replace(/\/$/, "") === received?.replace(/\/$/, "");
  return new Problem({
    code: "auth",
    message: isSlash ? `${message} They differ only by a trailing slash.` : message,
    help,
    evidence: [
      { label: "expected", text: stringifyJson(expected) },
      { label: "received", text: received === undefined ? "nothing" : stringifyJson(received) },
    ],
  });
}

/** An OAuth error response, from a body or from a redirect's query. */
export function oauthError(answer: Json | undefined, log: TrafficLog): Problem | undefined {
  const [code, description] = [textAt(answer, "error"), textAt(answer, "error_description")];
  if (code === undefined) return undefined;
  const said = log.excerpt(description ? `${code}: ${description}` : code).replace(/\.?$/, ".");
  const help = ENTRA_RESOURCE.test(description ?? "")
    ? `Microsoft Entra refuses a resource that is not the Application ID URI of the scopes. ${resourceHint()}`.trimEnd()
    : helpByCode().get(code);
  return refusal(`The authorization server answered ${said}`, help);
}

/** What the SDK threw, in terms of the last exchange. Its own messages may quote a body at any length. */
export function explain(error: unknown, last: Partial<OAuthExchange> | undefined, log: TrafficLog): Explanation {
  if (isProblem(error)) return error.data;
  if (error instanceof IssuerMismatchError) return issuerMismatch(error).data;
  const { url, status = 0, response } = last ?? {};
  const said = oauthError(response, log);
  if (said && last?.method === "POST") return said.data;
  const text = typeof response === "string" ? response : stringifyJson(log.redactor.json(response ?? ""));
  const evidence = response ? [{ label: "body", text: log.excerpt(text) }] : [];
  if (status >= 300) {
    const help =
      status < 400 ? "Credentials do not follow a redirect to another origin. Publish the final URL." : undefined;
    return { message: `${url} was answered with HTTP ${status}.`, help, evidence };
  }
  const fault = documentFault(error);
  if (fault) return { message: `The answer from ${url} is malformed: ${log.excerpt(fault)}.`, evidence };
  return { message: log.excerpt(messageOf(error)).replace(/\.?$/, ".") };
}

/** Why the SDK could not read a document, if that is what it threw. */
export function documentFault(error: unknown): string | undefined {
  if (error instanceof SyntaxError) return "it is not JSON";
  const { issues } = error as { issues?: { path: PropertyKey[]; message: string }[] };
  return issues?.map(({ path, message }) => `${path.join(".") || "the document"}: ${message}`).join("; ");
}

function issuerMismatch({ kind, expected = "", received }: IssuerMismatchError): Problem {
  const [message, help] =
    kind === "metadata"
      ? [
          "The metadata names an issuer other than the one it was fetched for.",
          "Spell it the same in authorization_servers and in issuer.",
        ]
      : [
          "The redirect's iss is not the issuer that the sign-in began with.",
          "The authorization server must send its issuer, exactly as its metadata spells it.",
        ];
  return mismatch(message, expected, received, help);
}
