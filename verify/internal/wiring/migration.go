package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var missingMigration = rule{
	Rule:   review.Rule{ID: "missing-migration", Check: checkName, Summary: "The schema changed and no migration came with it", Fix: "generate the migration and commit it"},
	survey: &review.Survey[*judge, column]{Note: changedColumns, Judge: (*judge).reportUnmigrated},
}

// Each matches a line that declares a column. Its groups are what a migration would have to follow.
var (
	prismaColumn = lazy.Regexp(`^(\w+)\s+((?:String|Int|BigInt|Float|Decimal|Boolean|DateTime|Json|Bytes)\b\S*)(?:.*(@unique))?`)
	railsColumn  = lazy.Regexp(`^t\.(\w+) "(\w+)"`)
	sqlColumn    = lazy.Regexp(`(?i)^"?(\w+)"?\s+(text|varchar|char|integer|int|bigint|serial|boolean|timestamp\w*|date|uuid|jsonb?|real|numeric|decimal)\b`)
)

// column is one that was added (1) or removed (-1). With 0 it stands for an edit of a migration.
type column struct {
	path, key   string
	line, delta int
}

func isMigration(name string) bool {
	return terms.InFolder(name, "migrations migration migrate alembic") || terms.InFolder(name, "drizzle") && path.Ext(name) == ".sql"
}

func columnsOf(file *syntax.File) lazy.Regexp {
	switch base := path.Base(file.Path); {
	case path.Ext(base) == ".prisma":
		return prismaColumn
	case base == "schema.rb":
		return railsColumn
	case base == "schema.sql" || base == "structure.sql":
		return sqlColumn
	case file.Language.Column != nil:
		return file.Language.Column(file.Text)
	}
	return ""
}

func changedColumns(file *review.File) (columns []column) {
	if isMigration(file.Path) {
		return []column{{path: file.Path}}
	}
	collect := func(side *syntax.File, changed func(int) bool, delta int) {
		if side == nil || isSample(file.Path) {
			return
		}
		if find := columnsOf(side); find != "" {
			for number, line := range codeLines(side) {
				if match := find.FindStringSubmatch(line); match != nil && changed(number) {
					columns = append(columns, column{file.Path, strings.Join(match[1:], " "), number, delta})
				}
			}
		}
	}
	collect(file.New, file.Added, 1)
	collect(file.Old, file.Removed, -1)
	return columns
}

func (j *judge) reportUnmigrated(columns []column) {
	migrated := slices.ContainsFunc(columns, func(c column) bool { return c.delta == 0 })
	// A column that was only moved or laid out anew cancels itself out.
	net := map[string]int{}
	for _, c := range columns {
		net[c.key] += c.delta
	}
	changed := slices.DeleteFunc(columns, func(c column) bool { return net[c.key]*c.delta <= 0 })
	if len(changed) == 0 || migrated {
		return
	}
	// Migrations are often generated, and then Scan is not shown them.
	migrations := func(side review.Side) []string {
		return filter(j.repo.Paths(side), func(name string) bool {
			return isMigration(name) && !review.IsVendored(name) && !review.IsTestPath(name)
		})
	}
	if before := migrations(review.Before); len(before) == 0 || !slices.Equal(before, migrations(review.After)) {
		return
	}
	for _, c := range slices.CompactFunc(changed, func(a, b column) bool { return a.path == b.path }) {
		line := c.line
		if c.delta < 0 {
			line = 0
		}
		j.warn(c.path, line, "its columns changed, and no migration was added")
	}
}
