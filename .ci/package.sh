#!/usr/bin/env bash
# Checks that the crates that `cargo package` builds have all their files, outside the checkout.
set -euo pipefail
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf target/package
cargo package --quiet --locked --allow-dirty --no-verify --workspace
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
for crate in target/package/soupstat-*.crate; do tar -xzf "$crate" -C "$scratch"; done

# The unpacked inner crates stand in for those of a registry.
patches=()
for folder in crates/*/; do
    name=soupstat-$(basename "$folder")
    patches+=(--config "patch.crates-io.$name.path='$scratch/$name-$version'")
done
cd "$scratch/soupstat-$version"
cargo check --quiet --bins --examples --target-dir "$project/target" "${patches[@]}"
