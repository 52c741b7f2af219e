# A driver's gate on GitHub Actions: copy it to .github/workflows/. It passes actionlint, and has not run there.
#
# The runner has the GPU, the clgl-helpers package, and the CTS, adopted with CLGL_ADOPT_HEADLESS, in the folder
# that the repository's variable CTS_BUILD names. Make each baseline once, by the same command with
# --write-baseline in place of --baseline, and commit it. `--sharing off` keeps emulation from standing in for
# the driver.
name: OpenCL and OpenGL sharing

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  sharing:
    # A pull request from a fork must not run its code on your machine.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6

      - name: Build the driver
        id: driver
        # Your own script, which leaves the driver to test as the only one that the loaders find.
        run: ci/install-driver && mkdir reports

      - name: Check its sharing
        run: >
          clgl check --sharing off -j 0 --baseline ci/known-check.txt
          --junit reports/check.xml --html reports/check.html

      - name: Run the CTS
        if: ${{ !cancelled() && steps.driver.outcome == 'success' }}
        env:
          CTS_BUILD: ${{ vars.CTS_BUILD }}
        run: >
          clgl run --sharing off -j 0 --baseline ci/known-gl.txt
          --junit reports/gl.xml --html reports/gl.html -- "$CTS_BUILD/test_conformance/gl/test_gl"

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: sharing-reports
          path: reports
