git add .
git commit -q --amend --no-edit
