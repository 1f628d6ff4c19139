git pf decide "The staging password is hunter2"
git pf sync
event=$(git rev-parse --short refs/pf/stories/5-2)
