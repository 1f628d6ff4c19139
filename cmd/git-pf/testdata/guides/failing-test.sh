cp "$SAMPLE/red/upload_test.sh" .
