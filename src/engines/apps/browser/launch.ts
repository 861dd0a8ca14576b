import { stripVTControlCharacters } from "node:util";
import type { Browser } from "playwright-core";
import { messageOf, Problem } from "../../../base/report/problem.js";
import { requireBrowser } from "./find-browser.js";

// The browser can reach only the guard's proxy by itself. It resolves no name, and WebRTC sends no packet around the proxy.
const SWITCHES = [
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/** With a new profile, which goes when the browser is closed or this process exits. */
export async function withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await launchBrowser();
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

export async function launchBrowser(): Promise<Browser> {
  const executablePath = requireBrowser();
  const { chromium } = await import("playwright-core");
  try {
    return await chromium.launch({
      executablePath,
      args: SWITCHES,
      // A view is not trusted. Only root cannot have the browser's sandbox.
      chromiumSandbox: process.getuid?.() !== 0 && !process.env.MCP_WORKBENCH_NO_BROWSER_SANDBOX,
      // The command shuts down in its own way.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    const text = stripVTControlCharacters(messageOf(error));
    const said = text.match(/(?<=\[err\] ).*/g) ?? text.split("\n", 1);
    throw new Problem({
      code: "spawn",
      message: `The browser ${executablePath} did not start.`,
      help: /sandboxing failed|No usable sandbox/.test(text)
        ? "Its sandbox does not work here, as in many containers. If you trust the view, set MCP_WORKBENCH_NO_BROWSER_SANDBOX=1."
        : "Set CHROME_PATH to a Chrome, Edge or Chromium that starts.",
      evidence: [{ label: "browser", text: [...new Set(said)].slice(0, 5).join("\n") }],
    });
  }
}
