// Prints paired ratios of wall time. Words on the command line pick the jobs whose names contain them.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { jobs } from "./jobs.mjs";
import { compare } from "./pairs.mjs";

const wanted = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "mcpwb-bench-"));
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Job | Median ratio | Quartiles | Goal | Ours | Floor | Pairs |\n|---|---|---|---|---|---|---|");
try {
  for (const job of jobs(folder)) {
    if (wanted.length > 0 && !wanted.some((word) => job.name.includes(word))) continue;
    job.prepare?.();
    const { ratio, quartiles, oursMs, floorMs } = compare(job);
    const spread = quartiles.map((quartile) => quartile.toFixed(2)).join("–");
    const cells = [
      job.name,
      `${ratio.toFixed(2)}x`,
      spread,
      job.goal,
      `${oursMs.toFixed(0)} ms`,
      `${floorMs.toFixed(0)} ms`,
      job.pairs,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
