import type { ConformanceOptions } from "../../src/faces/library/index.js";
import type { RuleId } from "../../src/wire/protocol/rules/index.js";

export interface ProbeFault {
  rule: RuleId;
  /** The model server's switch. By default it is named after the rule. */
  fault: string;
  transport: "stdio" | "http";
  /** What the server speaks, newest first. */
  revisions: string[];
  /** Other rules that the fault cannot help breaking. */
  also?: RuleId[];
  token?: string;
  options?: ConformanceOptions;
}

const STATELESS = ["2026-07-28"];
const HANDSHAKE = ["2025-11-25"];
const CALLS = { options: { allowTools: ["forecast", "fail", "confirm"] } };
const PROTECTED = { token: "model-token" };

function faults(
  transport: ProbeFault["transport"],
  revisions: string[],
  rules: RuleId[],
  more: Partial<ProbeFault> = {},
): ProbeFault[] {
  return rules.map((rule) => ({ rule, fault: rule, transport, revisions, ...more }));
}

export const PROBE_FAULTS: ProbeFault[] = [
  ...faults("stdio", HANDSHAKE, [
    "jsonrpc/request-answered",
    "jsonrpc/notification-unanswered",
    "cancellation/race-tolerated",
  ]),
  ...faults("stdio", HANDSHAKE, ["lifecycle/version-counter-offer"], {
    options: { protocolVersion: "auto", only: ["lifecycle"] },
  }),
  ...faults("stdio", ["2025-03-26"], ["jsonrpc/batch-received"]),
  ...faults("stdio", STATELESS, [
    "tools/list-stable",
    "resources/list-stable",
    "prompts/list-stable",
    "versioning/stateless",
  ]),
  ...faults("stdio", STATELESS, ["stdio/exit-on-eof"], {
    options: { timeoutMs: 3000, startupTimeoutMs: 50_000, only: ["stdio"] },
  }),
  ...faults("stdio", HANDSHAKE, ["stdio/exit-on-eof-early"], {
    fault: "stdio/exit-on-eof",
    options: { timeoutMs: 1500, startupTimeoutMs: 50_000, only: ["stdio/exit-*"] },
  }),
  ...faults("http", HANDSHAKE, [
    "jsonrpc/method-not-found",
    "jsonrpc/parse-error",
    "jsonrpc/invalid-request",
    "http/origin-validated",
    "http/origin-forbidden",
    "http/replay-own-stream",
    "http/session-id-unique",
    "http/session-missing-400",
    "http/session-ended-404",
    "http/session-affinity",
    "http/clients-apart",
    "headers/version-invalid-400",
    "headers/version-default",
    "lifecycle/ping",
    "lifecycle/newer-version-refused",
    "tools/capability",
    "tools/unknown-tool",
    "resources/capability",
    "resources/not-found-legacy",
    "prompts/capability",
    "prompts/unknown-name",
    "prompts/missing-argument",
    "completion/capability",
    "completion/error-codes",
    "logging/invalid-level",
    "pagination/invalid-cursor",
  ]),
  ...faults("http", HANDSHAKE, ["lifecycle/version-counter-offer"], { options: { protocolVersion: "2025-11-25" } }),
  ...faults("http", HANDSHAKE, ["cancellation/invalid-ignored"], { options: { only: ["cancellation"] } }),
  ...faults("http", HANDSHAKE, ["pagination/stable-cursors"], { options: { only: ["pagination/stable-cursors"] } }),
  ...faults("http", HANDSHAKE, ["pagination/stable-cursors"], {
    fault: "endless-pages",
    options: { only: ["pagination"] },
  }),
  ...faults("http", HANDSHAKE, ["lifecycle/declared-lists"], { fault: "prompts/list-answered" }),
  ...faults("http", HANDSHAKE, ["tools/input-validated", "tools/errors-in-result"], CALLS),
  ...faults("http", ["2025-11-25", "2025-06-18"], ["lifecycle/version-latest"]),
  ...faults("http", ["2025-11-25", "2025-06-18"], ["lifecycle/version-same"]),
  ...faults("http", STATELESS, [
    "http/unknown-method-404",
    "http/error-status-400",
    "http/get-delete-405",
    "http/no-sessions",
    "headers/required-present",
    "headers/version-matches-body",
    "headers/method-matches-body",
    "headers/name-matches-body",
    "headers/mismatch-error",
    "headers/base64-decoded",
    "headers/names-case-insensitive",
    "versioning/required-meta",
    "versioning/unsupported-rejected",
    "versioning/unsupported-error-data",
    "versioning/initialize-names-versions",
    "discover/implemented",
    "tools/list-answered",
    "resources/list-answered",
    "resources/not-found",
    "prompts/list-answered",
    "logging/invalid-level",
  ]),
  ...faults("http", STATELESS, ["tools/list-order"], { options: { only: ["tools"] } }),
  ...faults("http", STATELESS, ["resources/not-found-not-empty"], { also: ["resources/not-found"] }),
  ...faults(
    "http",
    STATELESS,
    [
      "headers/param-matches-body",
      "headers/param-absent-ok",
      "mrtr/missing-capability-error",
      "mrtr/state-verified",
      "mrtr/asks-again",
      "mrtr/extra-ignored",
      "mrtr/responses-validated",
    ],
    CALLS,
  ),
  ...faults(
    "http",
    STATELESS,
    [
      "auth/unauthorized-401",
      "auth/resource-metadata",
      "auth/authorization-servers",
      "auth/challenge-scope",
      "auth/no-offline-access",
      "auth/resource-matches",
      "auth/issuer-matches",
      "auth/endpoint-https",
    ],
    PROTECTED,
  ),
  ...faults("http", STATELESS, ["auth/metadata-discoverable"], { ...PROTECTED, also: ["auth/resource-metadata"] }),
  ...faults("http", HANDSHAKE, [
    "http/charset-accepted",
    "http/works-without-cookies",
    "http/cors-complete",
    "resources/listed-readable",
    "prompts/listed-gettable",
  ]),
  ...faults("http", HANDSHAKE, ["tools/listed-callable"], { options: { allowTools: ["confirm"] } }),
  ...faults("http", HANDSHAKE, ["auth/challenge-renamed"], PROTECTED),
  ...faults("http", ["2025-06-18"], ["auth/challenge-header"], PROTECTED),
  ...faults("http", ["2025-03-26"], ["auth/server-metadata-early"], PROTECTED),
];
