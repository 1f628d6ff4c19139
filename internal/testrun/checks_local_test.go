package testrun

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func TestSuggestedLocalChecks(t *testing.T) {
	root := t.TempDir()
	if got := SuggestLocalChecks(root); got != nil {
		t.Errorf("an empty folder gets %v", got)
	}
	if err := os.CopyFS(root, fstest.MapFS{
		"bin/rails": {}, "db/migrate/1_users.rb": {}, "prisma/migrations/1/migration.sql": {},
		"prisma/schema.prisma": {Data: []byte("generator client {\n  output = \"../src/client\"\n}\n")},
	}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, check := range SuggestLocalChecks(root) {
		got = append(got, check.Command)
	}
	if !slices.Equal(got, []string{
		"bin/rails db:abort_if_pending_migrations", "npx --no prisma migrate status", "find src/client -type f -newer prisma/schema.prisma | grep -q .",
	}) {
		t.Errorf("got %q", got)
	}
}
