# These are scripts because lefthook skips a command when no file is staged or pushed, as in a pure deletion.
pre-commit:
  scripts:
    git-pf-verify.sh:
      runner: sh
pre-push:
  scripts:
    git-pf-check.sh:
      runner: sh
