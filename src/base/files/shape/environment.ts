/** How a copy of the environment spells a name. On Windows case does not count, and `PATH` is mostly `Path`. */
export function spellingIn(variables: object, name: string, platform: NodeJS.Platform = process.platform): string {
  if (platform !== "win32" || Object.hasOwn(variables, name)) return name;
  return Object.keys(variables).find((other) => other.toUpperCase() === name.toUpperCase()) ?? name;
}

/** Of two spellings of one name, Node on Windows passes on the first in sort order, and not the one laid over. */
export function mergeEnvironment(
  inherited: NodeJS.ProcessEnv,
  own: Record<string, string> = {},
  platform: NodeJS.Platform = process.platform,
): NodeJS.ProcessEnv {
  const variables = { ...inherited };
  for (const [name, value] of Object.entries(own)) variables[spellingIn(variables, name, platform)] = value;
  return variables;
}
