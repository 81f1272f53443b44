# Builds hephgen for each platform. A tag such as v1.2.0 also drafts a release, which a maintainer then publishes.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically, so that one binary runs on every distribution.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup default 1.95.0 && rustup target add "$TARGET"
      - name: Install a C compiler for musl, which the allocator needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo TARGET_CC=musl-gcc >>"$GITHUB_ENV"
      - name: Build the wheel
        run: |
          tags=()
          [ "$RUNNER_OS" != Linux ] || tags=(--compatibility manylinux_2_17 musllinux_1_1)
          pipx run --spec 'maturin==1.17.*' maturin build --release --strip --target "$TARGET" --out dist "${tags[@]}"
      - name: Try the wheel
        run: |
          pipx install dist/*.whl
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$(hephgen --version)" = "hephgen ${GITHUB_REF_NAME#v}" ]
          hephgen check
      - name: Pack the binary
        run: |
          mkdir "hephgen-$TARGET"
          cp LICENSE-* "hephgen-$TARGET"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/hephgen.exe" "hephgen-$TARGET"
            7z a "dist/hephgen-$TARGET.zip" "hephgen-$TARGET"
          else
            cp "target/$TARGET/release/hephgen" "hephgen-$TARGET"
            tar -czf "dist/hephgen-$TARGET.tar.gz" "hephgen-$TARGET"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- hephgen-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes hephgen-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
