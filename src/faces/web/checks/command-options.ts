import type { ConnectOptions } from "../../../services/client/connect.js";
import type { Server } from "../servers/server.js";

/**
 * The options that a command would connect with. The simulated host is left out: a server may list more tools to one,
 * and a snapshot from here must equal the command line's.
 */
export function commandOptions({ options, plan }: Server): ConnectOptions & { plainHost?: boolean } {
  const { timeoutMs, maxTimeMs, startupTimeoutMs, limits, redactor, trace, protocolVersion } = options;
  return {
    ...{ timeoutMs, maxTimeMs, startupTimeoutMs, limits, redactor, trace },
    plainHost: plan.plainHost,
    protocolVersion: protocolVersion === "auto" ? undefined : protocolVersion,
  };
}
