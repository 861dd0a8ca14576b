const MIB = 1024 * 1024;

/** Bounds on what a server can make us hold or wait for. `--limit name=value` changes one. */
export const DEFAULT_LIMITS = {
  /** One stdout line, HTTP body or SSE event. */
  frameBytes: 64 * MIB,
  /** Levels of arrays and objects in one frame. */
  nesting: 256,
  /** Pages of one list. */
  pages: 1000,
  /** Entries of one list. */
  listItems: 100_000,
  /** Notifications, and requests of the server, that one test keeps for its assertions. */
  messages: 10_000,
  /** One stderr line, and the end of stderr that a failure shows. */
  stderrBytes: 16 * 1024,
  /** The traffic log in memory; a trace file gets everything. */
  logBytes: 8 * MIB,
  /** Our answers to the server's requests that it has not read. */
  unreadBytes: 8 * MIB,
  /** The web UI's log of one server or trace. */
  uiLogBytes: 128 * MIB,
  /** One regular expression or schema check. */
  patternMs: 2000,
  /** `input_required` round trips of one call. */
  rounds: 16,
  /** Redirects of one HTTP request. */
  redirects: 5,
  /** Attempts in a row to resume a stream that bring nothing new. */
  resumes: 3,
  /** The wait for a stdio server to exit once its stdin is closed, before it is terminated. */
  exitMs: 500,
  /** The wait for a person to sign in. */
  signInMs: 300_000,
};

export type Limits = typeof DEFAULT_LIMITS;
