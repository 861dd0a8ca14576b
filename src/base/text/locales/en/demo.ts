export const demo = {
  introduction: "Two bundled servers ran as real processes: a healthy one, and its faulty next release.",
  checks: {
    healthy: "The healthy server passes, and its tools become the baseline",
    invalidInput: "Invalid input is stopped before the call",
    timeout: "A call times out, and the same connection keeps working",
    toolError: "A tool's own error is distinguished from a protocol error",
    rejectedOutput: "Output that breaks the tool's schema is rejected",
    annotation: "A tool that claims to be read-only is still not called",
    redaction: "A secret is masked in the arguments and in the result",
    drift: "Tools have drifted from the baseline",
    conformance: "The traffic breaks the specification",
  },
  allSeen: "Every planted fault was found.",
  someMissed: "The tour did not see what it expected. That is a bug in MCP Workbench or in this installation.",
  open: (file: string): string => `Open ${file} for the full report.`,
  next: "Then try your own server:",
};
