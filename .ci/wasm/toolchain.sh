# shellcheck shell=bash
# Source this in the project's root. It puts a Rust that can build WebAssembly on PATH.
if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    toolchain=$PWD/target/wasm-rust
    [ -x "$toolchain/bin/cargo" ] || micromamba create -y -q -p "$toolchain" -c conda-forge \
        rust=1.94 rust-std-wasm32-unknown-unknown=1.94
    export PATH="$toolchain/bin:$PATH"
fi
