/** The key under which a copy of the environment has this name. Windows ignores case, and often spells `PATH` `Path`. */
export function spellingIn(variables: object, name: string, platform: NodeJS.Platform = process.platform): string {
  if (platform !== "win32" || Object.hasOwn(variables, name)) return name;
  return Object.keys(variables).find((other) => other.toUpperCase() === name.toUpperCase()) ?? name;
}

/** On Windows, Node passes on whichever spelling of a name sorts first, so an override must replace the original key. */
export function mergeEnvironment(
  inherited: NodeJS.ProcessEnv,
  own: Record<string, string> = {},
  platform: NodeJS.Platform = process.platform,
): NodeJS.ProcessEnv {
  const variables = { ...inherited };
  for (const [name, value] of Object.entries(own)) variables[spellingIn(variables, name, platform)] = value;
  return variables;
}
