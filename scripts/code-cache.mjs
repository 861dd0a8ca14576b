// Compiling the chunks that every command needs is most of what a short command adds to Node's own start. So the
// build keeps V8's compiled form of them. Another version of Node refuses that form, and compiles the source as usual.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const LOADER = `"use strict";
const { readFileSync, writeFileSync } = require("node:fs");
const { Script } = require("node:vm");

module.exports = (chunk, requireFromChunk) => {
  const filename = chunk.filename.replace(/js$/, "source.js");
  const cache = chunk.filename.replace(/js$/, "cache");
  const isBuilding = process.env.MCPWB_WRITE_CODE_CACHE === "1";
  const source = readFileSync(filename, "latin1");
  const script = new Script(source, { filename, cachedData: isBuilding ? undefined : readFileSync(cache) });
  // At the end, so that the functions that the command ran are in it too.
  if (isBuilding) process.on("exit", () => writeFileSync(cache, script.createCachedData()));
  script.runInThisContext()(chunk.exports, requireFromChunk, chunk, chunk.filename);
};
`;

/** Puts a stub in each chunk's place, and fills the caches by running `typicalCommand`. */
export function cacheCode(chunks, typicalCommand) {
  writeFileSync("dist/load-cached.js", LOADER);
  for (const chunk of chunks) {
    const source = readFileSync(chunk, "utf8");
    if (/\bimport\(/.test(source)) {
      throw new Error(
        `${chunk} has an import() of an outside module, which cached code cannot make. Move it to a lazy module.`,
      );
    }
    writeFileSync(
      chunk.replace(/js$/, "source.js"),
      `(function (exports, require, module, __filename) {${asAscii(source)}\n})`,
    );
    writeFileSync(chunk, 'require("./load-cached.js")(module, require);\n');
  }
  execFileSync(process.execPath, typicalCommand, {
    env: { ...process.env, NODE_OPTIONS: "", MCPWB_WRITE_CODE_CACHE: "1" },
  });
}

/** ASCII needs no decoding, and takes half the memory. */
function asAscii(source) {
  if (/String\.raw|\\[\x80-\uffff]/.test(source)) throw new Error("An escape would change the meaning of this code.");
  return source.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
