export const common = {
  error: "error",
  warning: "warning",
  note: "note",
  help: "help",
  see: "see",
  expected: "expected",
  actual: "actual",
  interrupted: "Interrupted.",
  stopping: "Stopping. Press Ctrl-C again to stop at once.",
  signIn: "The server asks you to sign in. If no browser opens, use this link:",
  seen: (count: number): string => `seen ${count} times`,
  wrote: (file: string): string => `Wrote ${file}`,
  /** Labels of evidence. One that is not here is shown as it is. */
  evidence: {} as Record<string, string>,
};
