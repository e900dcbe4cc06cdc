#!/usr/bin/env bash
# Builds the wheel for glibc 2.17, and checks it in clean environments that have no Rust.
# It needs Rust, Python 3.11 or later, and actionlint or micromamba, and installs the rest.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1

step() { printf '\n== Python: %s (at %ss)\n' "$1" "$SECONDS"; }

step "tools"
[ -d target/venv ] || python3 -m venv target/venv
target/venv/bin/pip install --quiet -r .ci/python-requirements.txt
export PATH="$project/target/venv/bin:$PATH:$project/target/actionlint/bin"
command -v actionlint >/dev/null ||
    micromamba create --quiet --yes --prefix "$project/target/actionlint" -c conda-forge actionlint

step "lints"
actionlint
ruff check python notebook benches/python.py
ruff format --check python notebook benches/python.py
MYPYPATH=python mypy --strict python/soupstat python/tests benches/python.py
PYO3_BUILD_EXTENSION_MODULE=1 cargo clippy --locked --lib --features python -- -D warnings

step "the wheel"
maturin build --release --zig --compatibility manylinux2014 --out "$scratch"
wheel=$(echo "$scratch"/soupstat-*-abi3-*.whl)

# The oldest and the newest that pyenv has, or else the one in use.
mapfile -t pythons < <(printf '%s\n' "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.[1-9][0-9].*/bin/python |
    sort -V | sed -n '1p;$p' | uniq)
[ -x "${pythons[0]}" ] || pythons=(python3)

# The lowest versions that the wheel declares, such as numpy==1.24. They have wheels for Python 3.10.
mapfile -t lowest < <(grep -E '^(dependencies|plot) =' pyproject.toml | grep -oE '[a-z]+>=[0-9.]+' |
    sed 's/>=/==/')

# Tests with the Python $1 in the new environment $2. Further arguments are installed too.
check_with() {
    "$1" -m venv --without-pip "$2"
    pip --python "$2/bin/python" install --quiet --no-compile "${wheel}[plot]" "${@:3}" \
        pytest joblib scipy polars
    PATH=/usr/bin:/bin "$2/bin/python" -m pytest --quiet -p no:cacheprovider --basetemp "$2/tmp"
}

step "pytest with ${pythons[*]}"
checks=()
for index in "${!pythons[@]}"; do
    versions=()
    [[ $("${pythons[index]}" --version) != "Python 3.10."* ]] || versions=("${lowest[@]}")
    check_with "${pythons[index]}" "$scratch/env$index" "${versions[@]}" &
    checks+=($!)
done
for check in "${checks[@]}"; do wait "$check"; done

step "the stubs, a real kernel and the lesson"
pip install --quiet --no-deps --force-reinstall "$wheel"
# Only this environment has Jupyter, so the others skip this test.
python -m pytest --quiet -p no:cacheprovider python/tests/test_plot.py -k real_kernel
cp notebook/lesson.ipynb "$scratch"
cd "$scratch"
python -m mypy.stubtest soupstat._lib
jupyter nbconvert --to notebook --execute --inplace lesson.ipynb
