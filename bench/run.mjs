// Prints paired ratios of wall time. Words on the command line pick the jobs whose names contain them.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { compare } from "./pairs.mjs";

const wanted = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "mcpwb-bench-"));
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Job | Median | Quartiles | Goal | Ours | Floor | Pairs |\n|---|---|---|---|---|---|---|");
try {
  for (const file of readdirSync(new URL("jobs", import.meta.url)).sort()) {
    for (const job of (await import(`./jobs/${file}`)).jobs(folder)) {
      if (wanted.length > 0 && !wanted.some((word) => job.name.includes(word))) continue;
      await job.prepare?.();
      // A job that is no ratio of two wall times, such as a size or a rate, measures itself.
      const { figure, spread = "", ours = "", floor = "" } = await (job.measure?.() ?? wallTimes(job));
      console.log(`| ${[job.name, figure, spread, job.goal, ours, floor, job.pairs ?? ""].join(" | ")} |`);
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

function wallTimes(job) {
  const { ratio, quartiles, oursMs, floorMs } = compare(job);
  return {
    figure: `${ratio.toFixed(2)}x`,
    spread: quartiles.map((quartile) => quartile.toFixed(2)).join("–"),
    ours: `${oursMs.toFixed(0)} ms`,
    floor: `${floorMs.toFixed(0)} ms`,
  };
}
