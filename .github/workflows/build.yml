# Builds and tests the command and the wheel on each system, and the page for the browser, and keeps
# them. A version tag also publishes them, as docs/contributing.md describes.
name: build

on:
  push:
    branches: [main]
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked
      - if: runner.os != 'Linux'
        run: cargo install --locked --path . --root dist
      - if: runner.os == 'Linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      # Zig links against an old glibc, whatever the runner has, so the command runs on old clusters.
      - if: runner.os == 'Linux'
        name: Build for glibc 2.17
        run: |
          python -m pip install cargo-zigbuild==0.24.0 ziglang==0.17.1
          host=$(rustc --print host-tuple)
          cargo zigbuild --locked --release --target "$host.2.17"
          install -D "target/$host/release/soupstat" dist/bin/soupstat
          newest=$(objdump -T dist/bin/soupstat | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
          test "$newest" = GLIBC_2.17
      - name: The README's job gives the committed table
        run: |
          dist/bin/soupstat --runs 20 --generations 2001 --out dist/figure2
          cmp dist/figure2/summary.csv results/figure2/summary.csv
      # An artifact loses the right to execute its files, which an archive keeps.
      - name: Pack the command with its licences
        run: |
          name=soupstat-$(rustc --print host-tuple)
          cp LICENSE LICENSE-DEJAVU README.md dist/bin
          mkdir dist/packed
          cd dist
          mv bin "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$name.zip" "$name"
          else
            tar -czf "packed/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.os }}
          path: dist/packed
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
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
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - name: Test on the newest Python
        run: |
          python -m pip install dist/*.whl matplotlib pytest joblib scipy polars
          python -m pytest
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  sdist:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: |
          python -m pip install dist/*.tar.gz matplotlib pytest joblib scipy polars
          python -m pytest
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist

  page:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo build --locked
      # The runner comes with Node.js and Chrome.
      - name: Build the page, and test it against the command
        run: CHROMIUM=$(command -v google-chrome) SOUPSTAT=$PWD/target/debug/soupstat bash .ci/web.sh
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: web/dist/soupstat.html
          if-no-files-found: error

  version:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
      - name: The tag names the version of all crates
        run: |
          versions=$(cargo metadata --no-deps --format-version 1 |
            jq -r '[.packages[].version] | unique | join(" ")')
          echo "The tag is $GITHUB_REF_NAME, and the crates have $versions."
          test "$GITHUB_REF_NAME" = "v$versions"

  pypi:
    needs: [version, binary, wheel, sdist, page]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write # Trusted publishing needs no stored token.
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: "{wheel-*,sdist}"
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1

  release:
    needs: [version, binary, wheel, sdist, page]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: "{binary-*,page}"
          path: dist
          merge-multiple: true
      - name: Make the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum soupstat-* soupstat.html)
          echo "$sums" >SHA256SUMS
          options=(--verify-tag --generate-notes)
          if [[ $GITHUB_REF_NAME == *-* ]]; then options+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${options[@]}" soupstat-* soupstat.html SHA256SUMS

  site:
    needs: release
    # A pre-release does not replace the page that classes use.
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: page
          path: site
      - run: cp site/soupstat.html site/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
