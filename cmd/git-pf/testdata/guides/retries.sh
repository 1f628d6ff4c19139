cp "$SAMPLE/green/upload.sh" .
