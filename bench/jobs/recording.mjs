import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { bare, OURS, server } from "../commands.mjs";
import { compare, time } from "../pairs.mjs";

const CALLS = 20_000;
const PAIRS = 7;
const GIGABYTE = 1e9;
const PEAK_MEMORY = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

const recorded = (file) => [process.execPath, OURS, "record", "--output", file, "--", ...server()];

/** Both sides are timed from their start, so the recorder's own start-up counts against it. */
function callRate(folder) {
  const { ratio, quartiles, oursMs, floorMs } = compare({
    ours: bare(recorded(`${folder}/rate/trace.ndjson`), CALLS),
    floor: bare(server(), CALLS),
    pairs: PAIRS,
  });
  const lines = readFileSync(`${folder}/rate/trace.ndjson`, "utf8").split("\n").length;
  rmSync(`${folder}/rate`, { recursive: true });
  if (lines < 2 * CALLS) throw new Error(`The trace has only ${lines} lines.`);
  const [percent, rate] = [
    (each) => `${Math.round(100 / each)}%`,
    (ms) => `${Math.round((1000 * CALLS) / ms)} calls/s`,
  ];
  return {
    figure: percent(ratio),
    spread: quartiles.toReversed().map(percent).join("–"),
    ours: rate(oursMs),
    floor: rate(floorMs),
  };
}

/** A real recording's opening, then its one call again and again under new ids, then a banner that must be found. */
function writeLongTrace(file, folder) {
  time(bare(recorded(`${folder}/seed.ndjson`), 1));
  const lines = readFileSync(`${folder}/seed.ndjson`, "utf8").trimEnd().split("\n").slice(0, -1);
  const [request, response] = lines.splice(-2).map((line) => JSON.parse(line));
  writeFileSync(file, `${lines.join("\n")}\n`);
  let seq = request.seq;
  const again = (frame, id) => `${JSON.stringify({ ...frame, seq: seq++, message: { ...frame.message, id } })}\n`;
  const call = (id) => again(request, id) + again(response, id);
  while (statSync(file).size < GIGABYTE) {
    const calls = Array.from({ length: 10_000 }, () => call(seq));
    appendFileSync(file, calls.join(""));
  }
  appendFileSync(file, `${JSON.stringify({ ...response, seq, message: undefined, text: "a banner" })}\n`);
  return seq;
}

function peakMemory(folder) {
  const file = `${folder}/long.ndjson`;
  const events = writeLongTrace(file, folder);
  const startedAt = performance.now();
  const args = ["--import", PEAK_MEMORY, OURS, "conformance", "--from", file, "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const seconds = (performance.now() - startedAt) / 1000;
  rmSync(file);
  const found = stdout && JSON.parse(stdout).findings.map(({ rule, location }) => `${rule} ${location.line}`);
  if (String(found) !== `stdio/stdout-only-messages ${events + 1}`) throw new Error(`It found ${found}:\n${stderr}`);
  return { figure: `${Math.round(Number(stderr) / 1024)} MiB`, ours: `${seconds.toFixed(0)} s for ${events} events` };
}

export function jobs(folder) {
  return [
    {
      name: "Call rate through `record`, one call at a time, against the direct rate",
      measure: () => callRate(folder),
      goal: "at least 40%",
      pairs: PAIRS,
    },
    { name: "Peak memory of `conformance --from` on a 1 GB trace", measure: () => peakMemory(folder), goal: "200 MiB" },
  ];
}
