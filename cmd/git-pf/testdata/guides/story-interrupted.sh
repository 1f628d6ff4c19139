git pf start 5-3 "Report retries"
