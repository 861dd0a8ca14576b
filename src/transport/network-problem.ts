import { messageOf, Problem } from "../report/problem.js";

/** Each row: error codes, the step that failed, what happened, and what to try. */
const CAUSES: [RegExp, string, string, string][] = [
  [/^(ENOTFOUND|EAI_)/, "DNS", "the host name was not found", "Check the spelling of the host."],
  [/^ECONNREFUSED/, "TCP", "the connection was refused", "Check that the server is running, and on this port."],
  [/^(ETIMEDOUT|E(HOST|NET)UNREACH|EADDR)/, "TCP", "the host cannot be reached", "Check the address and firewalls."],
  [/^(EPROTO|ERR_SSL_)/, "TLS", "the handshake failed", "If the server speaks plain HTTP, use an http:// URL."],
  [
    /CERT|SIGNATURE|ISSUER|^ERR_TLS_/,
    "TLS",
    "the certificate was refused",
    "For a private CA, set NODE_EXTRA_CA_CERTS to its certificate file.",
  ],
  [/^(ECONNRESET|EPIPE)/, "HTTP", "the server dropped the connection", "Look in the server's log for a crash."],
  [/^HPE_/, "HTTP", "the answer is not valid HTTP", "Check the port, and whether the URL should be https://."],
];

/** A request that got no HTTP response. It names the step that failed, where the runtime gives only a code. */
export class NetworkProblem extends Problem {
  readonly step: string;

  constructor(url: URL, error: unknown) {
    // With several addresses for one name, Node reports an AggregateError that has no message.
    const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
    const code = (causes[0] as NodeJS.ErrnoException).code ?? "";
    const [, step = "HTTP", what = "it could not be made", help] = CAUSES.find(([codes]) => codes.test(code)) ?? [];
    super({
      code: "network",
      message: `The request to ${url.href} failed at the ${step} step: ${what}.`,
      help,
      evidence: [{ label: "cause", text: causes.map((cause) => withCode(cause, code)).join("\n") }],
    });
    this.step = step;
  }
}

function withCode(cause: unknown, code: string): string {
  const message = messageOf(cause).trim();
  return message.includes(code) ? message : `${message} (${code})`;
}
