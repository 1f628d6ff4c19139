# .gitlab-ci.yml
audit:
  # Any image with curl and git 2.39 or later will do.
  image: buildpack-deps:bookworm-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # Give GITLAB_TOKEN this environment as its scope, so that the jobs which run tests do not get it.
  environment:
    name: audit
    action: verify
  inherit:
    default: false
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone
  script:
    - |
      # In a fork's own pipeline, origin is the fork: its target, policy and ledgers are the author's.
      if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        echo "A fork cannot audit itself. A member of the parent project must run this pipeline there." >&2
        exit 1
      fi
    - start="refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$start"
    - tools=$(mktemp -d)
    - git show "$start:.pf/install.sh" > "$tools/install.sh"
    - sh "$tools/install.sh" "$tools"
    - export PATH="$tools/bin:$PATH"
    - |
      # The merge requests ahead in a train must pass their own pipelines.
      if [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merge_train ]; then start=$CI_MERGE_REQUEST_TARGET_BRANCH_SHA; fi
    - git pf audit --fetch --pull "$CI_MERGE_REQUEST_IID" "$start..HEAD"
