import { parseJsonDocument, readJsonDocument } from "../../base/files/json-document.js";
import { readText } from "../../base/files/read-text.js";
import { Reading } from "../../base/files/shape/place.js";
import type { Document } from "../../base/files/yaml/yaml.js";
import { valueAt } from "../../base/json/value.js";
import { Problem } from "../../base/report/problem.js";
import { showValue } from "../../base/schema/model/violation.js";
import { type Contract, normalizeContract } from "./contract.js";
import { CONTRACT_FORMATS, type ContractFormat, TAKE_ONE } from "./formats.js";

/** Reads a snapshot, the output of `inspect --json` or an mcp-breakbench baseline. */
export function readContract(file: string): Contract {
  return parseContract(readText(file), file);
}

/** `readContract` for a reader that does not mind order. A snapshot was put in normal form when it was taken. */
export function readUnsorted(file: string): Contract {
  const contract = contractIn(readJsonDocument(file));
  return contract.origin === undefined ? contract : normalizeContract(contract);
}

/** `readContract` for text that is at hand. `file` names it in messages. */
export function parseContract(text: string, file: string): Contract {
  return normalizeContract(contractIn(parseJsonDocument(text.replace(/^\ufeff/, ""), file)));
}

/** The contract with its entries in the order of the file, so that each can be found there. */
export function contractIn(document: Document): Contract {
  const { file, value } = document;
  const format = CONTRACT_FORMATS.find(({ mark }) => valueAt(value, mark) !== undefined);
  if (!format) {
    const message = `${file} is not a snapshot, the output of inspect --json or an mcp-breakbench baseline.`;
    throw new Problem({ code: "file", message, help: TAKE_ONE });
  }
  checkVersion(document, format);
  const reading = new Reading(document);
  const contract = format.shape.read(value, reading.at());
  reading.finish();
  return contract;
}

function checkVersion({ file, value, locate }: Document, { versionKey, version }: ContractFormat): void {
  const found = valueAt(value, versionKey);
  if (found === undefined || found === version) return;
  const isNewer = typeof found !== "object" && Number(found) > Number(version);
  throw new Problem({
    code: "file",
    message: `${file} has ${versionKey} ${showValue(found)}, and this release reads only ${showValue(version)}.`,
    help: isNewer ? "A newer release wrote it. Update MCP Workbench, or take the snapshot again." : TAKE_ONE,
    location: locate([versionKey]),
  });
}
