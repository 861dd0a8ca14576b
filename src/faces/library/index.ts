import { defaultOptionNames } from "../../base/report/advice.js";
import { libraryOptionName } from "./option-names.js";

defaultOptionNames(libraryOptionName);

export { parseJson, stringifyJson } from "../../base/json/codec.js";
export { ExactNumber } from "../../base/json/exact-number.js";
export type { Json, JsonObject } from "../../base/json/value.js";
export type { Coverage, CoverageItem } from "../../base/report/coverage.js";
export type { ProgressEvent } from "../../base/report/events.js";
export type { Finding } from "../../base/report/finding.js";
export type { HostMatrix, HostVerdict, MatrixRow } from "../../base/report/host-matrix.js";
export {
  type Evidence,
  type Location,
  Problem,
  type ProblemCode,
  type ProblemData,
} from "../../base/report/problem.js";
export {
  type AssertionResult,
  isSuccess,
  type Report,
  type SuiteResult,
  type TestResult,
} from "../../base/report/report.js";
export type { Limits } from "../../base/util/limits.js";
export type { AppOptions } from "../../engines/apps/check-views.js";
export type { ConformanceOptions } from "../../engines/conformance/options.js";
export type { Contract } from "../../engines/contract/contract.js";
export type { ContractOptions } from "../../engines/contract/take.js";
export type { DiffOptions } from "../../engines/diff/diff.js";
export type { Inspection } from "../../engines/explore/inspect.js";
export type { FuzzOptions } from "../../engines/fuzz/options.js";
export type { LintServerOptions } from "../../engines/lint/lint.js";
export type { LintOptions } from "../../engines/lint/lint-contract.js";
export { HttpFailure, RpcError } from "../../services/client/answers.js";
export type { CallOptions } from "../../services/client/call.js";
export type { Listing } from "../../services/client/catalogue.js";
export type { ConnectOptions } from "../../services/client/connect.js";
export type { Connection, ConnectionInfo } from "../../services/client/connection.js";
export type { Fixtures, Reply } from "../../services/client/fixtures.js";
export type { ProtocolChoice } from "../../services/client/negotiate.js";
export type { Responder, Responders } from "../../services/client/responders.js";
export type { Interest, Subscription } from "../../services/client/subscriptions.js";
export type * from "../../services/config/plugin-api.js";
export type { LogLevel, ServerMessage } from "../../wire/protocol/messages.js";
export type * from "../../wire/protocol/results.js";
export type { Revision } from "../../wire/protocol/revisions.js";
export type { Browser, NetworkSettings, OAuthSettings } from "../../wire/target/remote-settings.js";
export type { HttpTarget, StdioTarget, Target } from "../../wire/target/target.js";
export {
  type CheckOptions,
  type ConfigOption,
  check,
  checkApp,
  checkConformance,
  connect,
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
