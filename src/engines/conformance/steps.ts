import type { RuleId } from "../../wire/protocol/rules/index.js";
import type { Probes } from "./probe.js";
import { DEGRADATION, VIEWS } from "./probes/apps.js";
import { AUTH } from "./probes/auth.js";
import { CANCELLATION } from "./probes/cancellation.js";
import { CLIENTS } from "./probes/clients.js";
import { ELICITATION } from "./probes/elicitation.js";
import { FEATURE_ERRORS } from "./probes/features.js";
import { HEADERS } from "./probes/headers.js";
import { HTTP } from "./probes/http.js";
import { JSONRPC, MALFORMED, NOTIFICATIONS } from "./probes/jsonrpc.js";
import { NEGOTIATION, PING } from "./probes/lifecycle.js";
import { LISTED } from "./probes/listed.js";
import { LISTING, STABILITY } from "./probes/lists.js";
import { MRTR } from "./probes/mrtr.js";
import { PARAMETER_HEADERS } from "./probes/parameter-headers.js";
import { REAL_CLIENTS } from "./probes/real-clients.js";
import { REPLICAS } from "./probes/replicas.js";
import { SESSIONS } from "./probes/sessions.js";
import { SKILLS } from "./probes/skills.js";
import { SSE } from "./probes/sse.js";
import { STDIO } from "./probes/stdio.js";
import { TASK_ERRORS, TASKS } from "./probes/tasks.js";
import { TOOL_CALLS } from "./probes/tools.js";
import { DISCOVERY, ERROR_STATUS, VERSIONING } from "./probes/versioning.js";
import type { ServerUnderTest } from "./server-under-test.js";
import { browse } from "./traffic/browse.js";
import { trials } from "./traffic/calls.js";
import { hostedTools } from "./traffic/hosted.js";
import { skills } from "./traffic/skills.js";
import { whileSubscribed } from "./traffic/subscribe.js";
import { taskTrials } from "./traffic/tasks.js";

/** A probe, or without a rule, ordinary traffic for the wire rules to judge. */
export interface Step {
  rule?: RuleId;
  run(server: ServerUnderTest): Promise<unknown>;
}

export const BROWSING: Step = { run: (server) => whileSubscribed(server, () => browse(server)) };
export const CALLING: Step = { run: trials };

function probes(...groups: Probes[]): Step[] {
  return groups.flatMap((group) => Object.entries(group).map(([rule, run]) => ({ rule: rule as RuleId, run })));
}

/** Read-only steps first, then those that may change the server, then those that need their own process. */
export const STEPS: Step[] = [
  ...probes(REPLICAS, AUTH, DISCOVERY, NOTIFICATIONS, PING),
  BROWSING,
  ...probes(
    JSONRPC,
    LISTING,
    FEATURE_ERRORS,
    CANCELLATION,
    HTTP,
    REAL_CLIENTS,
    SESSIONS,
    HEADERS,
    VERSIONING,
    STABILITY,
  ),
  { run: skills },
  ...probes(SKILLS, VIEWS, TASK_ERRORS),
  CALLING,
  ...probes(
    LISTED,
    TOOL_CALLS,
    PARAMETER_HEADERS,
    MRTR,
    ELICITATION,
    ERROR_STATUS,
    DEGRADATION,
    CLIENTS,
    MALFORMED,
    SSE,
    STDIO,
    NEGOTIATION,
  ),
  // Last, since a task's timers can keep a process from ending.
  { run: hostedTools },
  { run: taskTrials },
  ...probes(TASKS),
];
