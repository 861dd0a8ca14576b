import { expect, onTestFinished, test, vi } from "vitest";
import { ListSync } from "./sync.js";

test("a wait ends at its timeout and not before, or when it is cancelled", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [sync, cancellation, ended] = [new ListSync(5000), new AbortController(), vi.fn()];
  void sync.wait(["resources/list", "tools/list"], new AbortController().signal).then(ended);
  const cancelled = sync.wait(["resources/list"], cancellation.signal);
  cancellation.abort();
  expect(await cancelled).toMatchObject({ status: "timeout_fallback", observed: [], timed_out: true });
  sync.observe("tools/list");
  await vi.advanceTimersByTimeAsync(4999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith(expect.objectContaining({ status: "timeout_fallback", observed: ["tools/list"] }));
});
