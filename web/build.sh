#!/usr/bin/env bash
# Writes dist/soupstat.html. It needs Node.js 20 or later, and a Rust that has the target
# wasm32-unknown-unknown. It installs the rest, in node_modules/ and ../target/.
set -euo pipefail
cd "$(dirname "$0")"
wasm=wasm32-unknown-unknown
target=$PWD/../target/web

fail() {
    echo "$1" >&2
    exit 1
}
command -v npm >/dev/null || fail "The page needs Node.js and npm: https://nodejs.org"
command -v cargo >/dev/null || fail "The page needs Rust: https://rustup.rs"
[[ -d $(rustc --print target-libdir --target $wasm) ]] ||
    fail "This Rust lacks the target $wasm. With rustup: rustup target add $wasm"

[[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --ignore-scripts --no-audit --no-fund

RUSTFLAGS='-C target-feature=+simd128' cargo rustc --manifest-path ../Cargo.toml --locked \
    --lib --release --no-default-features --features web --crate-type cdylib \
    --target $wasm --target-dir "$target"
cargo run --manifest-path bindgen/Cargo.toml --locked --target-dir "$target" -- \
    "$target/$wasm/release/soupstat.wasm" build
npm run --silent page
