import type { TrafficLog } from "../../trace/traffic-log.js";

/** The traffic of every connection, as the Protocol view shows it. */
export class Journal {
  /** Takes in a connection's log, before anything is in it. A server that reconnects brings another. */
  follow(_serverId: string, _log: TrafficLog): void {}

  /** Call it just before `connection.ping()`. That request is then housekeeping, which the log hides by default. */
  ownRequest(_serverId: string): void {}

  forget(_serverId: string): void {}
}
