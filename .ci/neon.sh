#!/usr/bin/env bash
# Runs a job for each scheduler on 64-bit Arm under qemu, and compares the tables with this machine's.
# The unit tests are too slow there, since they step the plain reference.
set -euo pipefail
target=aarch64-unknown-linux-gnu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cargo build --quiet --locked

if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    toolchain=$PWD/target/arm-toolchain
    [ -x "$toolchain/bin/cargo" ] ||
        micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.94.0 rust-std-$target=1.94.0
    export PATH="$toolchain/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
fi
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
cargo build --locked --target $target --target-dir target/arm --config 'profile.dev.package."*".opt-level=0'

while read -ra job; do
    job+=(--no-plot --quiet)
    rm -rf "$scratch/native" "$scratch/neon"
    target/debug/soupstat "${job[@]}" --out "$scratch/native"
    qemu-aarch64-static -L /usr/aarch64-linux-gnu target/arm/$target/debug/soupstat "${job[@]}" \
        --engine neon --out "$scratch/neon"
    for table in "$scratch"/native/*.csv; do cmp "$table" "$scratch/neon/${table##*/}"; done
    echo "the same on NEON (at ${SECONDS}s): ${job[*]}"
done <<JOBS
--size 19x17 --boundary dead,torus --rule life,highlife --runs 700 --generations 301 --every 50 --series 0 --measure occupancy
--size 9,65x9,129x5,200x6 --boundary dead,torus --rule life,B1358/S0247 --runs 3 --generations 201 --measure activity,unrest,damage
--size 300x70 --boundary dead,torus --rule life,B1358/S0247 --runs 1 --generations 101 --measure activity,unrest,damage
--size 70x9,270x9 --boundary torus --synchrony 0.9 --noise 0,0.01 --birth-chance 0.9 --survival-chance 1,0.99 --runs 2 --generations 101
--size 16 --boundary plane --runs 20 --generations 10001 --every 100 --census
--size 9,270x9 --boundary dead,torus --rule tlife,B2/S34H --runs 3 --generations 51
--size 130 --boundary torus --runs 1 --avalanches 100
JOBS
