# .github/workflows/review.yml
# A review of a fork's pull request gets a read-only token, so this only wakes audit-again.yml.
name: review
on:
  pull_request_review:
    types: [submitted, dismissed]
permissions: {}
jobs:
  reviewed:
    runs-on: ubuntu-latest
    steps:
      - run: "true"
