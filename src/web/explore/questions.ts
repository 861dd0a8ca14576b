import type { ConnectOptions } from "../../client/connect.js";

/** What servers ask of the person at the browser. */
export class Questions {
  /** What a server's connection needs for its questions to arrive here. */
  connectOptions(_serverId: string): ConnectOptions {
    return {};
  }
}
