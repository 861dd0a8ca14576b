import {
  CancellationError,
  type CancellationToken,
  commands,
  type Disposable,
  env,
  StatusBarAlignment,
  UIKind,
  Uri,
  window,
} from "vscode";
import { openPrivateLink } from "../../../../src/services/auth/private-link.js";
import { readAddress } from "../cli/answers.js";
import { start } from "../cli/cli.js";
import type { Invocation } from "../cli/invocation.js";
import { notifyOfError, withProgress } from "../notices.js";
import { text } from "../text.js";

/** One web UI for the window. The status bar shows it for as long as it runs. */
export class WebUi implements Disposable {
  readonly #status = window.createStatusBarItem("webUi", StatusBarAlignment.Right);
  #current: { invocation: Invocation; address: Promise<URL> } | undefined;

  constructor() {
    this.#status.name = text.webUi;
    this.#status.text = `$(debug-stop) ${text.webUi}`;
    this.#status.command = "mcpWorkbench.stopWebUi";
  }

  async open(): Promise<void> {
    const address = await (this.#current?.address ?? withProgress(text.startingWebUi, (token) => this.#start(token)));
    const isInBrowser = env.uiKind === UIKind.Web;
    const link = env.remoteName && !isInBrowser ? await forwarded(address) : address;
    // An editor in a browser sends the link through its own proxy, where the web UI does not answer.
    void window
      .showInformationMessage(text.webUiRunning(link.origin), text.copyLink)
      .then((chosen) => (chosen ? env.clipboard.writeText(link.href) : undefined));
    // On a desktop, openExternal would expose the token on a command line. A remote window cannot write a local file.
    if (isInBrowser) await env.openExternal(Uri.parse(link.href));
    else if (!env.remoteName) void openPrivateLink(link).catch(notifyOfError);
  }

  stop(): void {
    this.#current?.invocation.stop();
    this.#current = undefined;
    this.#show(undefined);
  }

  dispose(): void {
    this.#status.dispose();
  }

  async #start(token: CancellationToken): Promise<URL> {
    const invocation = start(["ui", "--no-open"], undefined, token);
    const current = { invocation, address: invocation.announcement(readAddress) };
    this.#current = current;
    const address = await current.address.catch((error: unknown) => {
      this.stop();
      throw token.isCancellationRequested ? new CancellationError() : error;
    });
    this.#show(address);
    void invocation.ended.then(() => {
      if (this.#current !== current) return;
      this.stop();
      notifyOfError(invocation.problem);
    });
    return address;
  }

  #show(address: URL | undefined): void {
    // The rest of the address is the token.
    this.#status.tooltip = address && text.stopWebUi(address.origin);
    if (address) this.#status.show();
    else this.#status.hide();
    void commands.executeCommand("setContext", "mcpWorkbench.webUiRunning", address !== undefined);
  }
}

/** Forwards the port of a remote window, and gives the link as the user's own machine reaches it. */
async function forwarded({ origin, search, hash }: URL): Promise<URL> {
  return new URL(`${search}${hash}`, (await env.asExternalUri(Uri.parse(origin))).toString());
}
