# The tests of .ci/run, a job for each target. This file passes actionlint, and has not yet run on GitHub.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [linux, oldest-rust, native, windows, aarch64, armhf, i686, android]
    # The expected values are those of Debian's Mesa and PoCL. The leak check traces its own process, the
    # native driver runs in a chroot, and the tests of time limits need a process that reaps orphans.
    container:
      image: rust:1.95-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # One test builds the examples of the last release.
          persist-credentials: false
      - name: Prepare the container
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          rustup component add clippy rustfmt
      - if: matrix.target == 'linux'
        run: scripts/test
      - if: matrix.target != 'linux'
        run: scripts/test --target ${{ matrix.target }}
