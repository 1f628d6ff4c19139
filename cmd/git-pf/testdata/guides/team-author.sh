git pf init
git clone -q --bare . ../origin.git
git remote add origin ../origin.git
git pf start 5-2 "Retry failed uploads"
. "$GUIDES/story-in-review.sh"
