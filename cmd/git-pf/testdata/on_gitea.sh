# on_gitea.sh puts the repository on the Gitea that the scenario started, whose reviews are then verdicts.
set -e
printf 'review:\n  forge: true\nforge:\n  kind: gitea\n' >>.pf/config.yaml
git commit -q -a -m 'chore: review on the host'
git remote add origin "$GITEA_URL"
git push -q -u origin main
