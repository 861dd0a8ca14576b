import type { Redactor } from "./redact.js";
import { secretsOfSetting } from "./settings.js";

const LONGEST_LINE = 1024;
// A string by itself, or the second half of a name and a value.
const DEPENDS_ON_EARLIER = /^\s*(?:["'][^"']+["'],?$|["']?value["']?\s*[:=])/i;

/** Logs are masked line by line. This learns secrets that only an earlier line identifies, as in a private key. */
export class LogLines {
  #earlier = "";

  constructor(private readonly redactor: Redactor) {}

  see(line: string): void {
    const isInKey = /-----BEGIN [A-Z ]{0,32}PRIVATE KEY/.test(this.#earlier) && /^\s*[A-Za-z\d+/=]*$/.test(line);
    const isDependent = line.length <= LONGEST_LINE && (isInKey || DEPENDS_ON_EARLIER.test(line));
    if (isDependent)
      for (const secret of secretsOfSetting("", `${this.#earlier}\n${line}`)) this.redactor.addSecret(secret);
    const goesOn = isDependent && (isInKey || this.#earlier.endsWith("["));
    if (!goesOn) this.#earlier = line.slice(-LONGEST_LINE);
  }
}
