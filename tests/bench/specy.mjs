// Runs a source on @specy/mips, which is MARS compiled to JavaScript: node specy.mjs FILE
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { URL } from "node:url";

const { MIPS } = createRequire(new URL("../../packaging/npm/", import.meta.url))("@specy/mips");

const machine = MIPS.makeMipsFromSource(readFileSync(process.argv[2], "utf8"));
machine.setUndoSize(1);
machine.assemble();
machine.initialize(true);
machine.setUndoEnabled(false);
machine.registerHandler("printInt", (number) => process.stdout.write(String(number)));
machine.simulateWithLimit(2 ** 31 - 1);
