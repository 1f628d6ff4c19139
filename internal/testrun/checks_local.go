package testrun

import (
	"bytes"
	"path"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
)

var prismaOutput = lazy.Regexp(`(?m)^\s*output\s*=\s*"([^"]+)"`)

// SuggestLocalChecks gives the commands by which a project's tools say whether its migrations are applied
// and its client is generated. They reach for a database, so only the user may add them to a policy.
func SuggestLocalChecks(root string) (checks []Check) {
	p := project(root)
	migrations := func(command string) { checks = append(checks, Check{Name: "migrations", Command: command}) }
	if bytes.Contains(bytes.ToLower(p.read("manage.py")), []byte("django")) {
		migrations(pythonWith(p, "django") + " manage.py migrate --check --plan")
	}
	if p.first("bin/rails") != "" && p.first("db/migrate/*.rb") != "" {
		migrations("bin/rails db:abort_if_pending_migrations")
	}
	if p.first("alembic.ini") != "" {
		migrations(pythonWith(p, "alembic") + " -m alembic current --check-heads")
	}
	const schema = "prisma/schema.prisma"
	if p.first(schema) == "" {
		return checks
	}
	if p.first("prisma/migrations/*/migration.sql") != "" {
		migrations("npx --no prisma migrate status")
	}
	// Prisma has no command that says so.
	generated := "node_modules -path '*/.prisma/client/schema.prisma'"
	if output := prismaOutput.FindStringSubmatch(string(p.read(schema))); output != nil {
		generated = refusal.ShellWord(path.Join("prisma", output[1])) + " -type f"
	}
	return append(checks, Check{Name: "client", Command: "find " + generated + " -newer " + schema + " | grep -q ."})
}
