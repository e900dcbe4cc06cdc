# Builds and tests the command and the wheel on each system, and keeps them. It publishes nothing.
name: build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - run: cargo install --locked --path . --root dist
      - name: The README's job gives the committed table
        run: |
          dist/bin/soupstat --runs 20 --generations 2001 --out dist/figure2
          cmp dist/figure2/summary.csv results/figure2/summary.csv
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.os }}
          path: dist/bin

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2014"
      - name: Test on the oldest Python
        run: |
          python -m pip install dist/*.whl matplotlib pytest joblib scipy polars
          python -m pytest
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - name: Test on the newest Python
        run: |
          python -m pip install dist/*.whl matplotlib pytest joblib scipy polars
          python -m pytest
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: |
          python -m pip install dist/*.tar.gz matplotlib pytest joblib scipy polars
          python -m pytest
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist
