import { advice } from "../../base/report/advice.js";
import { messageOf, Problem } from "../../base/report/problem.js";

/** Each row: error codes, the step that failed, what happened, and what to try. */
const knownCauses = (): [RegExp, string, string, string][] => [
  [/^GUARD_PRIVATE/, "guard", "private addresses are blocked", advice`If you trust it, leave out {blockPrivate}.`],
  [
    /^GUARD_NEVER/,
    "guard",
    "such an address is never dialled",
    "Check the URL, or the redirect or metadata that named it.",
  ],
  [/^(ENOTFOUND|EAI_)/, "DNS", "the host name was not found", "Check the spelling of the host."],
  [/^ECONNREFUSED/, "TCP", "the connection was refused", "Check that the server is running, and on this port."],
  [/^(ETIMEDOUT|E(HOST|NET)UNREACH|EADDR)/, "TCP", "the host cannot be reached", "Check the address and firewalls."],
  [
    /ALERT_(CERTIFICATE_|BAD_CERTIFICATE|UNKNOWN_CA)/,
    "TLS",
    "the server wants a client certificate that it trusts",
    advice`Give one with {clientCert} and {clientKey}.`,
  ],
  [
    /^ERR_TLS_CERT_ALTNAME/,
    "TLS",
    "the certificate is for another host",
    "Use a host name that the certificate lists.",
  ],
  [/^CERT_(HAS_EXPIRED|NOT_YET)/, "TLS", "the certificate is out of date", "Renew it, or check this machine's clock."],
  [/^(EPROTO|ERR_SSL_)/, "TLS", "the handshake failed", "If the server speaks plain HTTP, use an http:// URL."],
  [
    /CERT|SIGNATURE|ISSUER|^ERR_TLS_/,
    "TLS",
    "the certificate was refused",
    advice`For a private CA, name its certificate with {caFile}, or in NODE_EXTRA_CA_CERTS.`,
  ],
  [/^(ECONNRESET|EPIPE)/, "HTTP", "the server dropped the connection", "Look in the server's log for a crash."],
  [/^HPE_/, "HTTP", "the answer is not valid HTTP", "Check the port, and whether the URL should be https://."],
];

/** The connection through a proxy failed. */
export class ProxyFailure extends Error {
  constructor(
    what: string,
    readonly help: string,
    cause?: unknown,
  ) {
    super(what, { cause });
  }
}

/** A request that got no HTTP response. It names the step that failed, where the runtime gives only a code. */
export class NetworkProblem extends Problem {
  readonly step: string;
  hasSupplier = false;

  constructor(url: URL, error: unknown) {
    const cause = error instanceof ProxyFailure ? error.cause : error;
    // With several addresses for one name, Node reports an AggregateError that has no message.
    const causes: unknown[] = cause instanceof AggregateError ? cause.errors : [cause];
    const code = String((causes[0] as NodeJS.ErrnoException | undefined)?.code ?? "");
    const [, step = "HTTP", what = "it could not be made", help] =
      error instanceof ProxyFailure
        ? [undefined, "proxy", error.message, error.help]
        : (knownCauses().find(([codes]) => codes.test(code)) ?? []);
    super({
      code: "network",
      message: `The request to ${url.href} failed at the ${step} step: ${what}.`,
      help,
      evidence: cause ? [{ label: "cause", text: causes.map((each) => withCode(each, code)).join("\n") }] : undefined,
    });
    this.step = step;
  }
}

/** For a URL that the server's side named. The usual advice, to check what was typed, would mislead. */
export function withSupplier(error: unknown, supplier: string): unknown {
  if (!(error instanceof NetworkProblem) || error.hasSupplier) return error;
  error.hasSupplier = true;
  const usual = ["DNS", "TCP"].includes(error.step) ? undefined : error.data.help;
  error.data.help = [supplierHelp(supplier), usual].filter(Boolean).join(" ");
  return error;
}

export function supplierHelp(supplier: string): string {
  return `That URL came from ${supplier}. Behind a proxy or in a container, it has to be the public one.`;
}

function withCode(cause: unknown, code: string): string {
  const message = messageOf(cause).trim();
  return message.includes(code) || code.startsWith("GUARD") ? message : `${message} (${code})`;
}
