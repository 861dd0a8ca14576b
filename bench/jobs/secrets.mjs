import { readFileSync, rmSync } from "node:fs";
import { bare, OURS } from "../commands.mjs";
import { compare } from "../pairs.mjs";

const FEW = 2000;
const PAIRS = 5;

/** `record` learns each token that the server issues. A signal ends it, so its peak memory is written as it goes. */
function recording(folder, calls) {
  const peak = `import { writeFileSync } from "node:fs";
    setInterval(() => writeFileSync(${JSON.stringify(`${folder}/${calls}.peak`)}, String(process.resourceUsage().maxRSS)), 50).unref()`;
  const recorder = ["--import", `data:text/javascript,${encodeURIComponent(peak)}`, OURS, "record"];
  const issuer = [process.execPath, "bench/server.mjs", "1", "10", "issues-tokens"];
  return bare([process.execPath, ...recorder, "--output", `${folder}/tokens/${calls}.ndjson`, "--", ...issuer], calls);
}

function growth(folder) {
  const [many, few] = [10 * FEW, FEW];
  const { ratio, quartiles, oursMs, floorMs } = compare({
    ours: recording(folder, many),
    floor: recording(folder, few),
    pairs: PAIRS,
  });
  const masks = readFileSync(`${folder}/tokens/${many}.ndjson`, "utf8").split("Keep [REDACTED] safe").length - 1;
  rmSync(`${folder}/tokens`, { recursive: true });
  if (masks !== many) throw new Error(`Only ${masks} of ${many} tokens were masked.`);
  const cost = (ms, calls) =>
    `${ms.toFixed(0)} ms, ${Math.round(readFileSync(`${folder}/${calls}.peak`, "utf8") / 1024)} MiB`;
  return {
    figure: `${ratio.toFixed(2)}x`,
    spread: quartiles.map((quartile) => quartile.toFixed(2)).join("–"),
    ours: cost(oursMs, many),
    floor: cost(floorMs, few),
  };
}

export function jobs(folder) {
  const name = "Ten times the secrets through `record`: 20,000 issued tokens against 2,000";
  return [{ name, measure: () => growth(folder), goal: "at most 10x", pairs: PAIRS }];
}
