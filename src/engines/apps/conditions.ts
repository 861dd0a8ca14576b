// The five conditions under which a view is judged. Each mounts it afresh; its tool is called only once.
import { entriesOf, isObject, type Json, type JsonObject } from "../../base/json/value.js";
import type { Mount, ViewPage } from "./browser/view-page.js";
import type { Fault } from "./view/fault.js";
import { judgeView } from "./view/judge.js";
import { handshakeEnd, METHODS, sentBy, type ViewLog, type ViewState } from "./view/log.js";

export const CONDITIONS = ["result", "teardown", "partial input", "error result", "refused display mode"] as const;
export type Condition = (typeof CONDITIONS)[number];

export interface Trial {
  condition: Condition;
  faults: Fault[];
  skipReason?: string;
  screenshot?: string;
}

export interface Call {
  tools: JsonObject[];
  args: JsonObject;
  result: JsonObject;
  theme: "light" | "dark";
}

const ERROR_RESULT = { isError: true, content: [{ type: "text", text: "The tool failed, as a test of its view." }] };
const MODE_CONTROL = /full.?screen|expand|maximi[sz]e|picture.in.picture|\bpip\b/i;
const WAITING = /^(?:loading|waiting|connecting|fetching|please wait)(?: for .{1,40}|(?: .{1,40})?(?:…|\.\.\.))?$/im;
const MOST_CONTROLS = 3;

/** Ends early if the view is of no use with its result, since the rest would only repeat that. */
export async function* trialsOf(page: ViewPage, call: Call): AsyncGenerator<Trial> {
  const judge = async (): Promise<Fault[]> => judgeView(await page.log(), call.tools);
  // A call that failed has no normal result, so its own error is the error result.
  const isError = call.result.isError === true;
  const shown = await show(page, call, { isInstant: true });
  const screenshot = shown && (await page.screenshot(shown));
  const log = await page.log();
  const faults = judgeView(log, call.tools);
  const condition = isError ? "error result" : "result";
  if (handshakeEnd(log) === undefined) return yield { condition, faults, screenshot };
  const isUsable = !isError && shown?.isPainted === true;
  if (isUsable) faults.push(...(await changeContext(page, call)), ...(await judge()));
  await page.call("tearDown");
  const teardown: Trial = { condition: "teardown", faults: await judge() };
  if (isError) return yield* [{ condition, faults, screenshot }, teardown];

  const slow = await showSlowly(page, call);
  const missed = missedResult(shown, slow);
  if (!isUsable) return yield { condition, faults: missed.length > 0 ? missed : faults, screenshot };
  const all = [...withIgnoredResult(faults, shown, slow), ...missed, ...illegible(shown, slow.result, call)];
  yield { condition, faults: all, screenshot };
  if (all[0]?.rule === "apps/script-error" && all[0].level === "error") return;
  yield teardown;
  yield { condition: "partial input", faults: await judge() };
  yield await errorResult(page, call, slow);
  yield await refusedMode(page, call);
}

async function show(page: ViewPage, { args, result }: Call, mount: Mount): Promise<ViewState | undefined> {
  await page.mount(mount);
  await page.call("sendInput", args);
  await page.call("sendResult", result);
  return page.settle();
}

/** The other theme, and then a change that says nothing of the theme. */
async function changeContext(page: ViewPage, { theme }: Call): Promise<Fault[]> {
  await page.call("update", { theme: theme === "dark" ? "light" : "dark" });
  const before = await page.settle();
  await page.call("update", { locale: "en-GB" });
  const after = await page.settle();
  const message = "The view lost its theme when only the locale changed.";
  return before?.colors === after?.colors ? [] : [{ rule: "apps/context-merged", message }];
}

type Stages = Record<"opened" | "input" | "result", ViewState | undefined>;

/** As a host that streams the arguments, passes no style variables and lets the view rest after each message. */
async function showSlowly(page: ViewPage, { args, result }: Call): Promise<Stages> {
  await page.mount({ isReplay: true, withoutStyles: true });
  const opened = await page.settle();
  const entries = entriesOf(args);
  const partials = [{}, unfinished(Object.fromEntries(entries.slice(0, 1))), unfinished(args)];
  for (const partial of partials.slice(0, entries.length + 1)) await page.call("sendPartialInput", partial);
  await page.settle();
  await page.call("sendInput", args);
  const input = await page.settle();
  await page.call("sendResult", result);
  return { opened, input, result: await page.settle() };
}

/** The value as it would be read from JSON that is cut off inside its last member. */
function unfinished(value: Json): Json {
  if (typeof value === "string") return [...value].slice(0, Math.ceil(value.length / 2)).join("");
  if (Array.isArray(value)) return value.map((item, index) => (index === value.length - 1 ? unfinished(item) : item));
  if (!isObject(value)) return value;
  const entries = entriesOf(value);
  return Object.fromEntries(
    entries.map(([key, item], index) => [key, index === entries.length - 1 ? unfinished(item) : item]),
  );
}

function looksSame(a: ViewState | undefined, b: ViewState | undefined): boolean {
  return a?.text === b?.text && a?.markup === b?.markup;
}

function missedResult(instant: ViewState | undefined, { opened, input, result }: Stages): Fault[] {
  if (looksSame(instant, result) || !(looksSame(instant, opened) || looksSame(instant, input))) return [];
  const message = "The view misses a result that arrives right after the handshake, and shows one that arrives later.";
  return [{ rule: "apps/result-missed", message, level: instant?.isPainted ? undefined : "error" }];
}

/** A view may rightly draw from its input alone, or on a canvas. One that still says that it waits does neither. */
function withIgnoredResult(faults: Fault[], instant: ViewState | undefined, { input, result }: Stages): Fault[] {
  if (!looksSame(input, result) || faults.some(({ rule }) => rule === "apps/withheld")) return faults;
  const [rule, waiting] = ["apps/result-missed" as const, WAITING.exec(instant?.text ?? "")?.[0]];
  if (waiting === undefined) {
    const message = "The result changes neither the view's text nor its elements.";
    return [...faults, { rule, level: "note", message, help: "If it should, see the screenshot and its handler." }];
  }
  const stuck = `The view still says ${JSON.stringify(waiting)} when it has its result.`;
  const cause = faults.find((fault) => fault.rule === "apps/script-error");
  if (!cause) return [...faults, { rule, message: stuck }];
  const others = faults.filter(({ message }) => message !== cause.message);
  return [{ ...cause, level: "error", message: `${stuck} ${cause.message}` }, ...others];
}

function illegible(styled: ViewState | undefined, bare: ViewState | undefined, { theme }: Call): Fault[] {
  const lost = bare?.illegible.find((text) => !styled?.illegible.includes(text));
  // Contrast is measured against a white page.
  if (lost === undefined || theme === "dark") return [];
  const message = "Without the host's style variables, some text is unreadable against its background.";
  return [{ rule: "apps/style-fallback", message, evidence: [{ label: "text", text: lost }] }];
}

async function errorResult(page: ViewPage, { args, tools }: Call, normal: Stages): Promise<Trial> {
  await page.mount({ isReplay: true });
  await page.call("sendInput", args);
  const before = await page.settle();
  await page.call("sendResult", ERROR_RESULT);
  const after = await page.settle();
  const faults = judgeView(await page.log(), tools);
  const isIgnored = looksSame(before, after) && !looksSame(normal.input, normal.result);
  if (isIgnored && !faults.some(({ rule }) => rule === "apps/error-result")) {
    const message = "The view shows nothing of an error result: it stays as it was while it waited.";
    faults.push({ rule: "apps/error-result", message });
  }
  return { condition: "error result", faults, screenshot: after && (await page.screenshot(after)) };
}

/** First a host that offers every mode and grants none, and then one that offers only inline. */
async function refusedMode(page: ViewPage, call: Call): Promise<Trial> {
  const condition = "refused display mode";
  const ask = async (mount: Mount): Promise<ViewLog> => {
    await show(page, call, { ...mount, isReplay: true });
    const controls = await page.step(
      page.content.getByRole("button", { name: MODE_CONTROL, disabled: false }).elementHandles(),
    );
    for (const control of controls.slice(0, MOST_CONTROLS)) {
      // The click before may have removed it.
      await page.step(control.dispatchEvent("click").catch(() => {}));
      await page.settle();
    }
    return page.log();
  };
  const refused = await ask({ refusesModes: true });
  if (sentBy(refused, "view", METHODS.mode).length === 0)
    return {
      condition,
      faults: [],
      skipReason: "The view asks for no display mode, and has no button labeled as one.",
    };
  const logs = [refused, await ask({ displayModes: ["inline"] })];
  return { condition, faults: logs.flatMap((log) => judgeView(log, call.tools)) };
}
