// A real VS Code with the extension installed: code-server on loopback, seen through Chromium.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";
import { expect } from "vitest";
import { ProcessTree } from "../../src/wire/transport/process-tree.js";
import { cleanEnv, ROOT } from "../support/cli.js";

const PATIENCE = { timeout: 60_000, interval: 100 };

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "json.schemaDownload.enable": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "workbench.editor.useModal": "off",
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.reduceMotion": "on",
  "workbench.editor.enablePreview": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: false, comments: false, strings: false },
  "testing.automaticallyOpenTestResults": "neverOpen",
  "testing.automaticallyOpenPeekView": "never",
};

/** Builds the .vsix and installs it. All that the editor stores goes under `home`. */
export async function startEditor(home: string, programs: { codeServer: string; chromium: string }) {
  const vsix = join(home, "extension.vsix");
  execFileSync(process.execPath, [join(ROOT, "editors/vscode/scripts/package.mjs"), vsix], { encoding: "utf8" });
  mkdirSync(join(home, "data", "User"), { recursive: true });
  writeFileSync(join(home, "data", "User", "settings.json"), JSON.stringify(SETTINGS));
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  // It needs the Node that came with it. With no gallery it has no marketplace, and with no proxy it opens
  // local links as the desktop does.
  const path = `${dirname(programs.codeServer)}${delimiter}${process.env.PATH}`;
  const env = { ...cleanEnv(home), PATH: path, EXTENSIONS_GALLERY: "{}", VSCODE_PROXY_URI: "" };
  execFileSync(programs.codeServer, [...folders, "--install-extension", vsix], { env });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  const child = spawn(programs.codeServer, [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
  });
  const tree = new ProcessTree(child, child.pid as number);
  let log = "";
  const origin = await new Promise<string>((resolve, reject) => {
    child.on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => {
        log += text;
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
        if (address) resolve(address);
      });
  });
  const browser = await chromium.launch({
    executablePath: programs.chromium,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
  });
  return {
    open: (folder: string, language = "en") =>
      openWindow(browser, `${origin}/?folder=${encodeURIComponent(folder)}`, language),
    async stop() {
      await browser.close();
      await tree.stop();
    },
  };
}

export type EditorWindow = ReturnType<typeof drive>;

async function openWindow(browser: Browser, url: string, language: string) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
  page.setDefaultTimeout(PATIENCE.timeout);
  // What a language pack would set. None can be had without a marketplace.
  await page.addInitScript(`globalThis._VSCODE_NLS_LANGUAGE = "${language}"`);
  await page.goto(url);
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  return drive(page);
}

/** Reads until the expectation holds. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, PATIENCE);
}

function drive(page: Page) {
  const input = page.locator(".quick-input-widget input");
  const option = (text: string | RegExp) =>
    page.locator(".quick-input-list .monaco-list-row", { has: page.locator(".label-name", { hasText: text }) }).first();
  /** What a screen reader says of each row of a list, from the top. */
  const rows = (selector: string) =>
    page
      .locator(`${selector} .monaco-list-row`)
      .evaluateAll((all) =>
        all
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((row) => row.getAttribute("aria-label")?.trim() ?? ""),
      );

  /** The list is filled when it opens, so for what is not there yet it has to be opened again. */
  async function quickOpen(typed: string, wanted: RegExp) {
    await eventually(async () => {
      if (await input.isVisible()) await input.press("Escape", { timeout: 3000 });
      await page.keyboard.press("F1");
      await input.fill(typed, { timeout: 3000 });
      await option(wanted).waitFor({ timeout: 3000 });
      return true;
    }).toBe(true);
    await option(wanted).click();
  }
  const exactly = (text: string) => new RegExp(`^${text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}$`);
  const command = (title: string) => quickOpen(`>${title}`, exactly(title));

  /** Puts the cursor at the start of a line. */
  async function goToLine(line: number) {
    await page
      .locator(".editor-instance .monaco-editor")
      .first()
      .click({ position: { x: 700, y: 8 } });
    await page.keyboard.press("Control+Home");
    for (let at = 1; at < line; at++) await page.keyboard.press("ArrowDown");
  }

  return {
    page,
    command,
    async openFile(name: string) {
      await quickOpen(name, exactly(name));
      await page.locator(`.editor-instance .monaco-editor[data-uri$="/${name}"]`).waitFor();
    },
    goToLine,
    async replaceEnd(line: number, old: string, text: string) {
      await goToLine(line);
      await page.keyboard.press("End");
      for (const _ of old) await page.keyboard.press("Shift+ArrowLeft");
      await page.keyboard.insertText(text);
    },
    pick: (label: string) => option(exactly(label)).click(),
    async answer(prompt: string, text: string) {
      await page.locator(".quick-input-message", { hasText: prompt }).waitFor();
      await input.fill(text);
      await input.press("Enter");
    },
    tree: () => rows(".customview-tree"),
    problems: () => rows(".markers-panel"),
    tests: () => rows(".test-explorer"),
    notices: () => rows(".notifications-list-container"),
    /** The lines of the output channel that are in view. */
    output: () =>
      page.locator(".output-view .lines-content .view-line").evaluateAll((all) =>
        all
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll("\u00a0", " "))
          .join("\n"),
      ),
  };
}
