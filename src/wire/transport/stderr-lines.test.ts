import { expect, test } from "vitest";
import { Redactor } from "../../base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { TrafficLog } from "../trace/traffic-log.js";
import { StderrLines } from "./stderr-lines.js";

function partsOf(line: string, firstRead: number) {
  const redactor = new Redactor();
  redactor.addSecret("QZQZQZQZQZQZ");
  const log = new TrafficLog(DEFAULT_LIMITS, redactor);
  const parts: string[] = [];
  log.listen((entry) => entry.kind === "stderr" && parts.push(entry.text));
  const lines = new StderrLines(log);
  const bytes = Buffer.from(line);
  lines.push(bytes.subarray(0, firstRead));
  lines.push(bytes.subarray(firstRead));
  lines.flush();
  return { parts, masked: parts.map((part) => redactor.text(part)).join("") };
}

test.for(["QZQZQZQZQZQZ", "token=ZQZQZQZQ", `ghp_${"QZ".repeat(18)}`])(
  "%s is masked wherever a long line is read or cut",
  (secret) => {
    const line = `${".".repeat(30_000)} ${secret} ${".".repeat(30_000)}`;
    for (const edge of [30_000, 30_000 + 8192]) {
      for (let offset = 0; offset < secret.length + 2; offset++) {
        const { parts, masked } = partsOf(line, edge + offset);
        expect([parts.length > 1, parts.join("") === line, masked.match(/[QZ]+/g)]).toEqual([true, true, null]);
      }
    }
  },
);

test("no character is split between the parts of a long line", () => {
  const line = "🙂한".repeat(10_000);
  for (let firstRead = 50_000; firstRead < 50_007; firstRead++) {
    const { parts } = partsOf(line, firstRead);
    expect(parts.map((part) => Buffer.from(part).toString()).join("") === line).toBe(true);
  }
});
