// Between the host and the proxy page. The specification reserves this prefix for them, and views never see it.
export const RESERVED = "ui/notifications/sandbox-";

export const SANDBOX = {
  proxyReady: `${RESERVED}proxy-ready`,
  resourceReady: `${RESERVED}resource-ready`,
  /** The rest are our own. */
  observed: `${RESERVED}observed`,
  wait: `${RESERVED}wait`,
  waited: `${RESERVED}waited`,
} as const;

export interface ResourceReady {
  html: string;
  /** No timer of the view fires between the handshake and the result, as if the host took no time at all. */
  isInstant?: boolean;
}

/** Asks the proxy to answer once the view has done the work that it has begun. */
export interface Wait {
  id: number;
  /** The frame's, which reaches another process a little later. */
  height: number;
  /** The longest timer to wait for. */
  patienceMs: number;
}
