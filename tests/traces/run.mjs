// Runs the wasm32 build of this crate: node run.mjs FILE.wasm
import { readFileSync } from "node:fs";

const print = (start, length) => {
  console.log(new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, start >>> 0, length)));
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { node: { print } });
process.exitCode = instance.exports.main(0, 0);
