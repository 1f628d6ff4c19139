git pf init
git tag v1.0.0
git pf start 5-2 "Retry failed uploads"
. "$GUIDES/story-in-review.sh"
git pf review approve -m "The loop at upload.sh:4 is bounded"
git pf finish
