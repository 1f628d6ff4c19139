# .github/workflows/audit-again.yml
# Repeats the audit's own run after a review. A second check of the same name would leave the first one failed.
name: audit again
on:
  workflow_run:
    workflows: [review]
    types: [completed]
permissions:
  actions: write
concurrency: audit-again-${{ github.event.workflow_run.head_sha }}
jobs:
  again:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TIP: ${{ github.event.workflow_run.head_sha }}
        run: |
          run=$(gh run list --workflow audit.yml --event pull_request_target --commit "$TIP" --limit 1 --json databaseId --jq '.[].databaseId')
          [ -n "$run" ] || exit 0
          until status=$(gh run view "$run" --json status --jq .status) && [ "$status" = completed ]; do sleep 15; done
          gh run rerun "$run"
