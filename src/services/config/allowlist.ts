/** Whether a tool is one of those named with `--allow-tools`. `*` stands for any text and `?` for one character. */
export function allowlist(patterns: readonly string[] = []): (tool: string) => boolean {
  const globs = patterns.map((pattern) => {
    const source = pattern
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, ".*")
      .replaceAll("?", ".");
    return new RegExp(`^${source}$`, "su");
  });
  return (tool) => globs.some((glob) => glob.test(tool));
}
