# Takes the story that has just started to review.
. "$GUIDES/failing-test.sh"
git pf commit -t test -m "survive two outages" upload_test.sh
git pf next -m "One test, red for the missing retry"
. "$GUIDES/retries.sh"
git pf commit -t feat -m "retry failed uploads" upload.sh
git pf next -m "Tries three times"
