git pf init
git pf start 5-2 "Retry failed uploads" --points 3
