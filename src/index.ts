export { HttpFailure, RpcError } from "./client/answers.js";
export type { CallOptions } from "./client/call.js";
export type { Listing } from "./client/catalogue.js";
export { type ConnectOptions, connect } from "./client/connect.js";
export type { Connection, ConnectionInfo } from "./client/connection.js";
export type { Fixtures, Reply } from "./client/fixtures.js";
export type { ProtocolChoice } from "./client/negotiate.js";
export type { Responder, Responders } from "./client/responders.js";
export type { Interest, Subscription } from "./client/subscriptions.js";
export type * from "./config/plugin-api.js";
export type { ConformanceOptions } from "./conformance/options.js";
export type { DiffOptions } from "./contract/diff/diff.js";
export type { LintServerOptions } from "./contract/lint/lint.js";
export type { LintOptions } from "./contract/lint/lint-contract.js";
export type { Contract } from "./contract/snapshot/contract.js";
export type { ContractOptions } from "./contract/snapshot/take.js";
export type { Inspection } from "./explore/inspect.js";
export type { FuzzOptions } from "./fuzz/options.js";
export { parseJson, stringifyJson } from "./json/codec.js";
export { ExactNumber } from "./json/exact-number.js";
export type { Json, JsonObject } from "./json/value.js";
export {
  checkConformance,
  diffSnapshots,
  fuzz,
  inspect,
  lintServer,
  lintSnapshot,
  type RunSuiteOptions,
  readSnapshot,
  renderReport,
  runSuite,
  signOut,
  takeSnapshot,
} from "./library.js";
export type { Limits } from "./limits.js";
export type { LogLevel, ServerMessage } from "./protocol/messages.js";
export type * from "./protocol/results.js";
export type { Revision } from "./protocol/revisions.js";
export type { Coverage, CoverageItem } from "./report/coverage.js";
export type { ProgressEvent } from "./report/events.js";
export type { Finding } from "./report/finding.js";
export type { HostMatrix, HostVerdict, MatrixRow } from "./report/host-matrix.js";
export { type Evidence, type Location, Problem, type ProblemCode, type ProblemData } from "./report/problem.js";
export { type AssertionResult, isSuccess, type Report, type SuiteResult, type TestResult } from "./report/report.js";
export type { Browser, NetworkSettings, OAuthSettings } from "./trace/remote-settings.js";
export type { HttpTarget, StdioTarget, Target } from "./trace/target.js";
