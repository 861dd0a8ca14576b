import { type Uri, workspace } from "vscode";

export interface Settings {
  cliPath: string;
  specGlob: string;
  env: Record<string, string>;
  /** Empty unless the user set a timeout, so that our default does not override workbench.config.yaml. */
  timeoutFlags: string[];
}

export function settingsFor(file?: Uri): Settings {
  const settings = workspace.getConfiguration("mcpWorkbench", file ?? workspace.workspaceFolders?.[0]);
  const textOf = (key: string): string => String(settings.get(key) || settings.inspect(key)?.defaultValue);
  const set = settings.inspect<number>("timeout");
  const timeout = set?.workspaceFolderValue ?? set?.workspaceValue ?? set?.globalValue;
  return {
    cliPath: textOf("cliPath"),
    specGlob: textOf("specGlob"),
    env: { ...settings.get<Record<string, string>>("env") },
    timeoutFlags: timeout === undefined ? [] : [`--timeout=${timeout}`],
  };
}
