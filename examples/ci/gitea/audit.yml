# .gitea/workflows/audit.yml
# pull_request_target takes this file from the target, so a pull request cannot edit its own audit.
# The change is only read. Never check it out, run it or add --rerun here.
name: audit
on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited]
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
      - name: Install git pf
        run: sh .pf/install.sh "$RUNNER_TEMP/git-pf" && echo "$RUNNER_TEMP/git-pf/bin" >> "$GITHUB_PATH"
      - name: Audit
        env:
          GITEA_TOKEN: ${{ secrets.AUDIT_TOKEN }}
          TARGET: ${{ github.event.pull_request.base.ref }}
          TIP: ${{ github.event.pull_request.head.sha }}
          PULL: ${{ github.event.pull_request.number }}
        run: |
          git fetch --quiet origin "refs/pull/$PULL/head"
          git pf audit --fetch --pull "$PULL" "refs/remotes/origin/$TARGET..$TIP"
