import type { CommandName } from "./commands.js";

export interface ServerFault {
  /** Its name in test/fixtures/hostile-server.mjs. */
  fault: string;
  /** Where it strikes. By default at the request that the command is there to make. */
  step?: string;
  /** How answers travel over HTTP. By default the transport is stdio. */
  http?: "json" | "sse";
  exit: number;
  /** What the output must say. */
  cause?: RegExp;
  /** Commands that rightly end otherwise: with this code, and saying this. */
  but?: Partial<Record<CommandName, [exit: number, cause?: RegExp]>>;
  /** Commands that never meet the fault, or that the row cannot judge. */
  without?: CommandName[];
  /** Only a timeout ends it. */
  isSilent?: boolean;
  heapMb?: number;
  /** Commands that rightly hold more, and their heap. */
  heapMbOf?: Partial<Record<CommandName, number>>;
  /** Cells that once failed, and are always run. */
  always?: CommandName[];
}

const DIED = /exited with code 7/;
const TIMED_OUT = /timed out|No answer came/;
const TOO_LONG = /more than \d+ bytes/;
const CUT = /connection was cut|dropped the connection|and no response/;
const NOT_UTF8 = /not valid UTF-8/;
const UNCHECKED = /not checked against its outputSchema.*took more than 2000 ms/;
const STRAY = /not an MCP message/;
const TOO_MANY_PAGES = /more than \d+ pages/;
const SAME_CURSOR = /repeated the cursor/;
const LIST_NO_TOOLS: CommandName[] = ["read", "prompt", "run", "mcp-probe"];

/** These call a tool all the same, and warn that its arguments were not checked. */
function despiteTheList(cause: RegExp): ServerFault["but"] {
  return { call: [0, cause], shell: [0, cause], record: [0, cause], bench: [0, cause], "mcp-breakbench": [3, cause] };
}

/** A fault on the wire fails every check. Here conformance is asked only for other rules. */
function failingChecks(cause: RegExp): ServerFault["but"] {
  return {
    conformance: [0],
    check: [1, cause],
    run: [1, cause],
    lint: [1, cause],
    fuzz: [1, cause],
    diff: [1, cause],
    app: [1, cause],
    bench: [1, cause],
  };
}

export const SERVER_FAULTS: ServerFault[] = [
  { fault: "dies", step: "start", exit: 3, cause: DIED, but: { "mcp-probe": [1, DIED] } },
  { fault: "dies", step: "initialize", exit: 3, cause: DIED, but: { "mcp-probe": [1, DIED] } },
  { fault: "dies", step: "notifications/initialized", exit: 1, cause: DIED, but: { "mcp-breakbench": [3, DIED] } },
  { fault: "dies", exit: 1, cause: DIED, always: ["generate"] },
  { fault: "dies-midway", exit: 1, cause: DIED },
  {
    fault: "dies",
    http: "json",
    exit: 1,
    cause: /dropped the connection|connection was refused|HTTP 502/,
    // Its next part finds nothing to connect to.
    but: { check: [3, /connection was refused/] },
  },
  {
    fault: "hangs",
    step: "initialize",
    isSilent: true,
    exit: 3,
    cause: TIMED_OUT,
    but: { "mcp-probe": [1, TIMED_OUT] },
  },
  { fault: "ignores-signals", isSilent: true, exit: 1, cause: TIMED_OUT, always: ["generate"] },
  { fault: "endless-progress", isSilent: true, exit: 1, cause: TIMED_OUT, always: ["fuzz"] },
  // mcp-breakbench gives its server a minimal environment, and so no mark to find a parentless process by.
  { fault: "grandchildren", exit: 0, without: ["mcp-breakbench"] },
  { fault: "grandchildren-then-dies", exit: 1, cause: DIED, without: ["mcp-breakbench"] },
  { fault: "stdout-flood", exit: 0, cause: STRAY, but: failingChecks(STRAY), always: ["check"] },
  { fault: "stderr-flood", exit: 0 },
  // The shell holds up to 256 MiB of messages, to save them as a suite.
  { fault: "notification-flood", exit: 0, heapMbOf: { shell: 300 } },
  { fault: "notification-flood", http: "sse", exit: 0, heapMbOf: { shell: 300 } },
  {
    fault: "request-flood",
    exit: 1,
    cause: /faster than it reads/,
    always: ["inspect", "conformance"],
    // check and fuzz meet the flood in one process after another, and app also holds the browser's driver.
    heapMbOf: { check: 300, fuzz: 160, app: 160 },
  },
  { fault: "endless-line", exit: 1, cause: TOO_LONG, always: ["fuzz", "conformance"] },
  { fault: "endless-line", http: "json", exit: 1, cause: TOO_LONG },
  { fault: "endless-line", http: "sse", exit: 1, cause: TOO_LONG },
  { fault: "nesting", exit: 1, cause: /nested more than 256/, always: ["conformance"] },
  { fault: "bad-utf8", exit: 0, cause: NOT_UTF8, but: failingChecks(NOT_UTF8) },
  {
    fault: "endless-pages",
    step: "tools/list",
    exit: 1,
    cause: TOO_MANY_PAGES,
    but: despiteTheList(TOO_MANY_PAGES),
    always: ["conformance"],
    without: LIST_NO_TOOLS,
  },
  {
    fault: "page-loop",
    step: "tools/list",
    exit: 1,
    cause: SAME_CURSOR,
    but: { ...despiteTheList(SAME_CURSOR), conformance: [0, /cursor/], snapshot: [0, /list-unknown/] },
    without: LIST_NO_TOOLS,
  },
  {
    fault: "pattern",
    exit: 0,
    but: {
      call: [0, UNCHECKED],
      shell: [0, UNCHECKED],
      record: [0, UNCHECKED],
      conformance: [1, UNCHECKED],
      fuzz: [1, /input-validated/],
      diff: [1, /\bv\b/],
      "mcp-breakbench": [1, /took more than 2000 ms/],
    },
    without: LIST_NO_TOOLS,
  },
  {
    fault: "ref-loop",
    exit: 0,
    but: {
      call: [0, /too deep/],
      shell: [0, /too deep/],
      fuzz: [1, /No arguments could be made/],
      diff: [1, /\bv\b/],
      "mcp-breakbench": [1, /too deep/],
    },
    without: LIST_NO_TOOLS,
  },
  { fault: "trickles", http: "json", isSilent: true, exit: 1, cause: TIMED_OUT },
  { fault: "trickles", http: "sse", isSilent: true, exit: 1, cause: TIMED_OUT },
  { fault: "cuts", http: "json", exit: 1, cause: CUT },
  { fault: "cuts", http: "sse", exit: 1, cause: CUT },
  // No faults, but ordinary large input.
  { fault: "large-result", heapMb: 400, exit: 0, but: { "mcp-breakbench": [1, /more than 16777216 bytes/] } },
  { fault: "large-result", http: "sse", heapMb: 400, exit: 0, always: ["diff"] },
  { fault: "many-tools", step: "tools/list", heapMb: 200, exit: 0, without: LIST_NO_TOOLS },
];
