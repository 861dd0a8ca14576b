import type { Browser, FrameLocator, Locator } from "playwright-core";
import { type JsonObject, objectAt, textAt } from "../../base/json/value.js";
import { type PageSettings, type ViewPage, withViewPage } from "./browser/view-page.js";
import type { Control, Rendering, Step } from "./rendering.js";
import { judgeView } from "./view/judge.js";
import { handshakeEnd, METHODS, sentBy } from "./view/log.js";

const ROLES = ["button", "link", "tab", "menuitem", "checkbox", "radio", "switch", "option"] as const;

/** Shows a result in its view, and uses the view as a person would. */
export function interact(
  browser: Browser,
  settings: PageSettings,
  args: JsonObject,
  result: JsonObject,
  steps: Step[],
): Promise<Rendering> {
  return withViewPage(browser, settings, async (page) => {
    await page.mount({ isInstant: true });
    await page.call("sendInput", args);
    await page.call("sendResult", result);
    let state = await page.settle();
    let stopped: Rendering["stopped"];
    for (const [index, step] of handshakeEnd(await page.log()) === undefined ? [] : steps.entries()) {
      const why = await take(page, step, settings.timeoutMs);
      stopped = why === undefined ? undefined : { step: index + 1, why };
      if (stopped) break;
      state = await page.settle();
    }
    const log = await page.log();
    const calls = sentBy(log, "view", METHODS.call).map(({ message }) => ({
      name: textAt(message, "params", "name") ?? "",
      arguments: objectAt(message, "params", "arguments") ?? {},
    }));
    const faults = judgeView(log, settings.source.tools);
    return { text: state?.text ?? "", calls, faults, stopped, screenshot: state && (await page.screenshot(state)) };
  });
}

/** Returns why it could not. The view has settled, so what is not there now is not waited for. */
async function take(page: ViewPage, step: Step, timeout: number): Promise<string | undefined> {
  const attempt = (action: Promise<unknown>): Promise<string | undefined> =>
    page.step(action.then(() => undefined, reasonOf));
  if ("press" in step) return attempt(page.press(step.press));
  const control = "click" in step ? step.click : "type" in step ? step.into : step.in;
  const name = JSON.stringify(typeof control === "string" ? control : control.css);
  for (const candidate of candidates(page.content, control, "click" in step)) {
    const found = candidate.filter({ visible: true });
    const count = await page.step(found.count().catch(reasonOf));
    if (typeof count === "string") return count;
    if (count === 0) continue;
    if (count > 1) return `${count} visible elements match ${name}`;
    if (await page.step(found.isDisabled())) return `${name} is disabled`;
    if ("click" in step) return attempt(found.click({ timeout }));
    return attempt("type" in step ? found.fill(step.type, { timeout }) : found.selectOption(step.select, { timeout }));
  }
  return `nothing visible matches ${name}`;
}

/** The likeliest reading first: a whole name before a part of one. */
function candidates(view: FrameLocator, control: Control, isClick: boolean): Locator[] {
  if (typeof control !== "string") return [view.locator(`css=${control.css}`)];
  return [true, false].flatMap((exact) => {
    const labelled = view.getByLabel(control, { exact });
    if (!isClick) return [labelled, view.getByPlaceholder(control, { exact })];
    const named = ROLES.map((role) => view.getByRole(role, { name: control, exact })).reduce((all, each) =>
      all.or(each),
    );
    return [named, labelled, view.getByText(control, { exact })];
  });
}

/** The driver's first line, without the name of its own function. */
function reasonOf({ message }: Error): string {
  const cover = /<.*> (?:from <.*> subtree )?intercepts pointer events/.exec(message)?.[0];
  return cover ?? (message.split("\n")[0] ?? "").replace(/^[\w.]+: (?:Error: )?|\.$/g, "");
}
