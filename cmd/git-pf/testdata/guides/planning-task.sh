echo "We retry an upload three times." >NOTES.md
