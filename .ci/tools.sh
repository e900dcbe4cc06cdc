#!/usr/bin/env bash
# Installs the Debian and Python packages that the checks need.
set -euo pipefail
packages=(golly slurm-wlm munge gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static
    python3-venv shellcheck pocl-opencl-icd ocl-icd-libopencl1 oclgrind)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
python3 -m venv target/venv
target/venv/bin/pip install --quiet --no-compile --disable-pip-version-check -r .ci/python-requirements.txt
