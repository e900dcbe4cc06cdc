#!/usr/bin/env bash
# Runs the engine's tests as WebAssembly with SIMD128 in Node.js, and lints the library for that target.
set -euo pipefail
target=wasm32-unknown-unknown

# shellcheck source=/dev/null
source .ci/wasm/toolchain.sh
# conda-forge's Rust would look for a linker of its own for the build scripts.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
export CARGO_TARGET_DIR=target/wasm CARGO_INCREMENTAL=0 RUSTFLAGS="-C target-feature=+simd128"
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $PWD/.ci/wasm/test.mjs"

cargo test --quiet --locked -p soupstat-engine --lib --no-default-features --target $target
echo "the engine's tests pass as WebAssembly (at ${SECONDS}s)"

CLIPPY_CONF_DIR=$PWD/.ci/wasm cargo clippy --quiet --locked -p soupstat --lib --no-default-features \
    --target $target -- -D warnings
echo "the library uses no clock, thread, file or environment there (at ${SECONDS}s)"
