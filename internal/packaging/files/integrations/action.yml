name: git pf
description: Installs git pf <<%.Version%>>, and proves the change by running its tests with and without it.
inputs:
  check:
    description: With false, git pf is only put on PATH.
    default: "true"
  base:
    description: The revision to which the change adds. A pull request and a merge queue know their own.
  test:
    description: The command that runs the tests, in place of the project's.
runs:
  using: composite
  steps:
    - name: Install git pf
      shell: bash
      run: |
        sh "$GITHUB_ACTION_PATH/install.sh" "$RUNNER_TEMP/git-pf" >/dev/null
        echo "$RUNNER_TEMP/git-pf/bin" >> "$GITHUB_PATH"
    - name: Check
      shell: bash
      env:
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        INPUT_TEST: ${{ inputs.test }}
      run: |
        [ "$INPUT_CHECK" != false ] || exit 0
        base=$INPUT_BASE
        if [ -z "$base" ] && [ "$GITHUB_EVENT_NAME" = pull_request ]; then base=refs/remotes/origin/$GITHUB_BASE_REF; fi
        if [ -z "$base" ]; then
          echo "::error::On $GITHUB_EVENT_NAME, git pf cannot tell what the change is. Set the input base."
          exit 2
        fi
        git pf check --range "$base..HEAD" --format github ${INPUT_TEST:+--test "$INPUT_TEST"}
