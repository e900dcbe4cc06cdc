#!/usr/bin/env bash
# Builds the page, lints it, and tests it in Chromium against the command: `soupstat`, or the
# absolute path in SOUPSTAT. With the argument `build`, it only builds, which needs no command.
set -euo pipefail
cd "$(dirname "$0")/.."

# The browser is installed while the compiler is busy.
install_chromium() {
    [[ -n ${CHROMIUM:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null || {
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            -o DPkg::Lock::Timeout=600 chromium >/dev/null
    }
}
install_chromium &
installing=$!

# shellcheck source=/dev/null
source .ci/wasm/toolchain.sh
web/build.sh
wait "$installing"
[[ ${1:-} != build ]] || exit 0

shellcheck web/build.sh
rustfmt --edition 2024 --check web/bindgen/src/main.rs
npm --prefix web run --silent lint
npm --prefix web run --silent test
