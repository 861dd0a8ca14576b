import { commands, Disposable, type TextDocument, type Uri, workspace } from "vscode";
import { patterns, type Suites } from "./suites.js";

/** Keeps `suites` in step with the disk, the open editors and the settings. */
export function followWorkspace(suites: Suites): Disposable {
  let watchers = Disposable.from();

  const onDocument = ({ uri, languageId }: TextDocument): void => {
    if (uri.scheme === "file" && (languageId === "yaml" || /\.ya?ml$/i.test(uri.path))) void suites.check(uri);
  };
  const onFile = async (uri: Uri): Promise<void> => {
    const noticed = uri.path.includes("/node_modules/") ? undefined : await suites.notice(uri, true);
    if (noticed && suites.wasChecked(noticed.file)) await suites.check(uri);
  };
  const onDeleted = ({ path }: Uri): void => {
    for (const { uri } of suites.all) if (`${uri.path}/`.startsWith(`${path}/`)) void suites.notice(uri);
  };
  const checkAgain = async (): Promise<void> => {
    for (const file of suites.all) if (suites.wasChecked(file)) await suites.check(file.uri, true);
  };
  const startOver = (): void => {
    watchers.dispose();
    const specs = patterns().map((pattern) => workspace.createFileSystemWatcher(pattern));
    for (const watcher of specs) for (const listen of [watcher.onDidCreate, watcher.onDidChange]) listen(onFile);
    watchers = Disposable.from(...specs);
    void checkAgain();
    void suites.discover();
  };

  // The deletion of a folder is one event, which no pattern of files matches.
  const deletions = workspace.createFileSystemWatcher("**/*", true, true);
  const config = workspace.createFileSystemWatcher("**/workbench.config.{yaml,yml}");
  startOver();
  workspace.textDocuments.forEach(onDocument);
  return Disposable.from(
    new Disposable(() => watchers.dispose()),
    deletions,
    deletions.onDidDelete(onDeleted),
    config,
    ...[config.onDidCreate, config.onDidChange, config.onDidDelete].map((listen) => listen(checkAgain)),
    workspace.onDidOpenTextDocument(onDocument),
    workspace.onDidSaveTextDocument(onDocument),
    workspace.onDidCloseTextDocument(({ uri }) => suites.get(uri)?.isListed || suites.forget(uri)),
    workspace.onDidRenameFiles(() => suites.discover()),
    workspace.onDidChangeWorkspaceFolders(startOver),
    workspace.onDidGrantWorkspaceTrust(startOver),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("mcpWorkbench") && startOver()),
    // The manifest shows the run button on these files.
    suites.onDidChange(() =>
      commands.executeCommand(
        "setContext",
        "mcpWorkbench.suites",
        suites.all.map(({ uri }) => uri),
      ),
    ),
  );
}
