#!/usr/bin/env node
import { VERSION } from "../../base/util/version.js";

const argv = process.argv.slice(2);

// Editors and scripts ask for this often, and it needs nothing loaded.
if (argv.length === 1 && (argv[0] === "--version" || argv[0] === "-V")) process.stdout.write(`${VERSION}\n`);
else void import("./main.js").then(({ main }) => main(argv));
