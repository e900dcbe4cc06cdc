#!/usr/bin/env bash
# Builds the command for Windows, runs it under Wine, and compares its files with this machine's.
# It needs Rust, Python 3, micromamba and Debian's apt, as root, and installs the rest.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
target=x86_64-pc-windows-gnu
toolchain=$project/target/windows-toolchain
export WINEPREFIX=$project/target/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=" LC_ALL=C.UTF-8

step() { printf '\n== Windows: %s (at %ss)\n' "$1" "$SECONDS"; }

step "tools"
packages=(wine wine64 gcc-mingw-w64-x86-64-win32)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
[ -x "$toolchain/bin/cargo" ] ||
    micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.94.0 rust-src=1.94.0

step "the builds"
cargo build --quiet --locked
# conda-forge has no standard library for this target, so it is built from its source.
PATH="$toolchain/bin:$PATH" RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc \
    cargo build --quiet --locked -Zbuild-std --target $target --target-dir target/windows \
    --config profile.dev.opt-level=0

scratch=$(mktemp -d)
trap 'cd "$project"; wineserver -k || true; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir bin linux windows
cp "$project/target/debug/soupstat" "$project/target/windows/$target/debug/soupstat.exe" bin
# Wine 8 lacks the library from which Rust takes random bytes, so this one stands in.
x86_64-w64-mingw32-gcc -shared -o bin/bcryptprimitives.dll -x c - -ladvapi32 <<'C'
__declspec(dllimport) unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count);
}
C
export WINEPATH=Z:$scratch/bin
mkdir -p "$WINEPREFIX"
wineserver --persistent
wineboot --init >/dev/null 2>&1

# Each system works in a folder of its own, so the same words serve both.
linux() { (cd linux && exec ../bin/soupstat "$@"); }
windows() { (cd windows && exec wine ../bin/soupstat.exe "$@"); }
both() { linux "$@" >/dev/null && windows "$@"; }

# Compares all files of a results folder, the charts and the saved sums too.
same() {
    test -s "linux/$1/summary.csv"
    diff --recursive --brief --exclude=lock "linux/$1" "windows/$1"
    echo "the same on Windows: $1"
}

# Checks that a job on Windows is refused with the status $1, and the words $2.
refused() {
    local status=0
    windows "${@:3}" 2>refusal.txt || status=$?
    grep -F -- "$2" refusal.txt
    test $status = "$1"
}

step "Figure 2"
both --runs 20 --generations 2001
same results/figure2
cmp windows/results/figure2/summary.csv "$project/results/figure2/summary.csv"

step "a kill, a stop, and the printed command that resumes"
folder="it's 50% & more"
job=(--size 40 --runs 1500 --generations 300 --every 50 --series 3 --no-plot --out "$folder")
linux "${job[@]}" --quiet

# Starts the job on Windows, and waits until it has saved new work.
start_job() {
    local checkpoint=windows/$folder/.soupstat/work/checkpoint.bin
    touch started
    (cd windows && exec wine ../bin/soupstat.exe "${job[@]}" --threads 1 --engine portable \
        --checkpoint 0 2>../stopped.txt) &
    child=$!
    until [ "$checkpoint" -nt started ]; do
        kill -0 $child
        sleep 0.05
    done
}

start_job
refused 1 "in use" "${job[@]}"
kill -KILL $child
wait $child || true
start_job
# Wine turns this signal into Ctrl-C.
kill -INT $child
status=0
wait $child || status=$?
cat stopped.txt
test $status = 130
# The line is typed into cmd.exe, as a user would paste it.
(cd windows && printf '%s --no-plot\r\n' "$(grep '^  soupstat run' ../stopped.txt | tr -d '\r')" | wine cmd) |
    tee resumed.txt
grep -qF "already there" resumed.txt
same "$folder"

step "worlds, extended, restored and replaced"
small=(--generations 50 --no-plot --out own)
both export --size 30x20 --run 0:11 --generation 0 --out first.npy
both export --size 30x20 --run 12:19 --generation 0 --out second.npy
cmp linux/first.npy windows/first.npy
both --worlds first.npy --runs 5 "${small[@]}"
both run own --runs 12 --no-plot
same own
# A damaged copy of the worlds is written again, if it is still signed.
truncate --size 100 windows/own/worlds-*.bin
both --worlds first.npy "${small[@]}"
same own
refused 2 "--force" --worlds second.npy "${small[@]}"
both --worlds second.npy "${small[@]}" --force
same own
both run own --rule highlife --no-plot --force
same own
both run own --worlds none --size 20 --no-plot --force
same own

step "a growth"
both --size 20 --density "0.3,0.5" --runs 30 --generations 100 --out grown
both run grown --density "0.3,0.4,0.5" --measure activity --grow
same grown

step "a merge"
sweep=(--size 20 --density "0.3,0.5" --runs 30 --generations 100 --census)
for shard in 1 2 3; do both "${sweep[@]}" --shard $shard/3 --out "shards/$shard" --quiet; done
both merge shards/1 shards/2 shards/3 --no-plot --out merged
same merged
# cmd.exe does not expand a star, so the command must.
windows merge 'shards\*' --no-plot --out starred
diff --recursive --brief --exclude=lock linux/merged windows/starred

step "done"
