import { readText } from "../../base/files/read-text.js";
import { parseJson } from "../../base/json/codec.js";
import { type Json, listAt, textAt, valueAt } from "../../base/json/value.js";
import { isProblem, messageOf, Problem } from "../../base/report/problem.js";
import { REPORT_VERSION, STOPPED_ID } from "../../base/report/report.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";

/** The JSON of a stored report, known only to be of our version. `howToWrite` is the advice if it is not a report. */
export function readReportJson(file: string, howToWrite: string): Json {
  let value: Json;
  try {
    // A report wraps results that may already be nested as deeply as the limit.
    value = parseJson(readText(file), 2 * DEFAULT_LIMITS.nesting);
  } catch (error) {
    throw isProblem(error)
      ? error
      : badReport(file, `is not JSON: ${messageOf(error)}`, "Did the run that wrote it end with a fatal error?");
  }
  const version = valueAt(value, "schemaVersion");
  if (version === undefined) throw badReport(file, "is not a report", howToWrite);
  if (version !== REPORT_VERSION)
    throw badReport(file, `is a report of version ${version}, and this program reads ${REPORT_VERSION}`);
  const stop = listAt(value, "tests").find((test) => textAt(test, "testId") === STOPPED_ID);
  if (stop)
    throw badReport(file, "is of a run that stopped", `Repeat it, once this is fixed: ${textAt(stop, "error")}`);
  return value;
}

export function badReport(file: string, why: string, help?: string): Problem {
  return new Problem({ code: "file", message: `${file} ${why}.`, help });
}
