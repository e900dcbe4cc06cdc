// Runs a Rust test program that was compiled for wasm32-unknown-unknown. That target has no
// arguments and no output, so all tests run, and the first failure ends the program with a trap.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
try {
    process.exitCode = instance.exports.main(0, 0);
} catch (trap) {
    // The test harness has captured the panic's message, which is still in the memory.
    const memory = Buffer.from(instance.exports.memory.buffer);
    const start = memory.lastIndexOf("panicked at crates/");
    if (start >= 0) console.error(memory.toString("utf8", start, start + 2000).split("\0")[0]);
    console.error(trap.stack);
    process.exitCode = 1;
}
