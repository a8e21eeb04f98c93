name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --component clippy,rustfmt
      - run: .ci/run

  slow:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --target aarch64-unknown-linux-gnu
      - run: scripts/check-release.sh slurm emulated

  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --component clippy,rustfmt
      - run: scripts/check-rust.sh
        shell: bash

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.89 --profile minimal
      - run: cargo +1.89 build --locked

  binaries:
    if: github.ref_type == 'tag'
    needs: [linux, slow, elsewhere]
    strategy:
      matrix:
        include:
          # The oldest runner, so that the binary starts on older C libraries.
          - { os: ubuntu-24.04, name: nq-fast-linux-x86_64, suffix: '' }
          - { os: macos-latest, name: nq-fast-macos-arm64, suffix: '' }
          - { os: windows-latest, name: nq-fast-windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      # So that the Windows binary needs no Visual C++ runtime beside it.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal
      - run: cargo build --locked --release
      - run: test "$(target/release/nq-fast count 16)" = 14772512
      - run: cp target/release/nq-fast${{ matrix.suffix }} ${{ matrix.name }}${{ matrix.suffix }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}${{ matrix.suffix }}

  release:
    needs: binaries
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum nq-fast-* > SHA256SUMS
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" nq-fast-* SHA256SUMS --clobber
