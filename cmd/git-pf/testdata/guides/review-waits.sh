git pf init
git pf start 5-2 "Retry failed uploads" --acceptance "An upload survives an outage"
. "$GUIDES/story-in-review.sh"
