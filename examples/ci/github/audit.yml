# .github/workflows/audit.yml
# pull_request_target takes this file from the default branch, so a pull request cannot edit its own audit.
# The change is only read. Never check it out, run it or add --rerun here.
name: audit
on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited]
  merge_group:
permissions:
  contents: read
  pull-requests: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - name: Install git pf
        run: sh .pf/install.sh "$RUNNER_TEMP/git-pf" && echo "$RUNNER_TEMP/git-pf/bin" >> "$GITHUB_PATH"
      - name: Audit
        env:
          GITHUB_TOKEN: ${{ github.token }}
          TARGET: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
          TIP: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
          PULL: ${{ github.event.pull_request.number }}
        run: |
          git fetch --quiet origin "$TIP"
          # A queue's commit also holds the pull requests ahead of it. Each has a branch that gives its number.
          queued=$(git for-each-ref --merged "$TIP" --format='%(refname)' refs/remotes/origin/gh-readonly-queue/ |
            sed -nE 's|.*/pr-([0-9]+)-[0-9a-f]+$|\1|p')
          pulls=()
          for number in ${PULL:-$queued}; do pulls+=(--pull "$number"); done
          git pf audit --fetch "${pulls[@]}" "refs/remotes/origin/${TARGET#refs/heads/}..$TIP"
