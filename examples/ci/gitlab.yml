# A driver's gate on GitLab: include it in .gitlab-ci.yml. It fits GitLab's schema, and has not run there.
#
# The runner has the GPU, the clgl-helpers package, and the CTS, adopted with CLGL_ADOPT_HEADLESS, in the folder
# that the project's variable CTS_BUILD names. Make each baseline once, by the same command with
# --write-baseline in place of --baseline, and commit it. `--sharing off` keeps emulation from standing in for
# the driver.
.sharing:
  stage: test
  tags: [gpu]
  timeout: 1h
  interruptible: true
  resource_group: gpu # Each job installs a driver, so one runs at a time.
  before_script:
    # Your own script, which leaves the driver to test as the only one that the loaders find.
    - ci/install-driver
    - mkdir reports
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: reports/*.xml

sharing check:
  extends: .sharing
  script:
    - >
      clgl check --sharing off -j 0 --baseline ci/known-check.txt
      --junit reports/check.xml --html reports/check.html

sharing CTS:
  extends: .sharing
  script:
    - >
      clgl run --sharing off -j 0 --baseline ci/known-gl.txt
      --junit reports/gl.xml --html reports/gl.html -- "$CTS_BUILD/test_conformance/gl/test_gl"
