- id: git-pf-verify
  name: git pf verify
  description: Looks for stubs and test tampering in what is staged.
  entry: run.sh verify --staged
  language: script
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: git-pf-check
  name: git pf check
  description: Runs the tests with and without the change.
  entry: run.sh check
  language: script
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
