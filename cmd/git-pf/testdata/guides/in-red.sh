git pf init
git pf start 5-2 "Retry failed uploads" --points 3
cp "$SAMPLE/red/upload_test.sh" .
git pf commit -t test -m "add failing test for retries" upload_test.sh
