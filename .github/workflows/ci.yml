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
          - # It links to the glibc of this image, 2.28, and so starts wherever there is that or a later one.
          - { os: ubuntu-latest, container: 'almalinux:8', name: nq-fast-linux-x86_64, suffix: '' }
          - { os: macos-latest, name: nq-fast-macos-arm64, suffix: '' }
          - { os: windows-latest, name: nq-fast-windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    env:
      # So that the binary needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    defaults:
      run:
        shell: bash
    steps:
      - if: matrix.container
        run: |
          dnf install -y gcc git
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal
      # With a target named, that flag spares the macros, which cannot be static.
      - run: cargo build --locked --release --target "$(rustc --print host-tuple)"
      - run: cp target/*/release/nq-fast${{ matrix.suffix }} ${{ matrix.name }}${{ matrix.suffix }}
      - run: test "$(./${{ matrix.name }} count 16)" = 14772512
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
