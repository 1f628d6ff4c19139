# .github/workflows/check.yml
# This runs the change's tests, so it keeps no token and gets no secret.
name: check
on:
  pull_request:
  merge_group:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # Install what the project's tests need here.
      # Name the repository that holds a release's integrations/, and its commit, which pins the program's bytes.
      - uses: OWNER/REPOSITORY@COMMIT
