package stubs

import (
	"regexp"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
)

// schemaForm is one way to declare a model or a table.
type schemaForm struct {
	// opens matches from the start of a line to the start of the fields, and captures the name.
	opens func() *regexp.Regexp
	// field captures the name of a field in one entry.
	field func() *regexp.Regexp
	// indented: the fields are the deeper lines. Otherwise they stand in the bracket that ends the match.
	indented bool
	// commas separate the entries, and not lines.
	commas bool
	// needs is what tells a model from any other type.
	needs string
}

var (
	leadingName = expression("^[\"'`\\[]?(\\w+)")
	schemaForms = []schemaForm{
		{opens: expression(`^model (\w+) \{`), field: leadingName},
		{opens: expression("^(?i)\\s*create table (?:if not exists )?[\"`\\[]?([\\w.]+)[\"`\\]]?\\s*\\("), field: leadingName, commas: true},
		{opens: expression(`^class (\w+)\((?:models\.Model|db\.Model|Base|SQLModel, table=True)\):`), field: expression(`^([a-zA-Z]\w*)\s*[:=]`), indented: true},
		{opens: expression(`^\s*create_table[ (]+[:"'](\w+).* do \|t\|`), field: expression(`^t\.(?:\w+[ (]+[:"'])?(\w+)`), indented: true},
		{opens: expression(`^\s*Schema::create\('(\w+)'.*\{`), field: expression(`^\$table->(?:\w+\(')?(\w+)`)},
		{opens: expression(`^(?:#\[ORM\\|@)Entity\b(?:[^{]|\([^)]*\))*?class (\w+)(?: implements \w+)?\s*\{`), field: expression(`^(?:@\w+(?:\(.*\))? )*(?:(?:private|protected|public) [\w<>?, .]+ \$?(\w+)\s*[;=]|(\w+)[!?]?: )`)},
		{opens: expression(`^@Entity\b(?:[^{(]|\([^)]*\))*?class (\w+)\s*\(`), field: expression(`\bva[lr] (\w+)`), commas: true},
		{opens: expression(`^(?:export )?const (\w+) = (?:new (?:mongoose\.)?Schema(?:<\w+>)?\(|(?:pg|mysql|sqlite)Table\(\s*["']\w+["'],\s*|sequelize\.define\(\s*["']\w+["'],\s*|z\.object\()\s*\{`), field: expression(`^(\.\.\.|\w+)`), commas: true},
		{opens: expression(`^\s*public (?:sealed |partial )?class (\w+)\s*\{`), field: expression(`\bpublic (?:\S+ )+?(\w+) *[{;=(]`), needs: "[Key]"},
		{needs: "gorm", opens: expression(`^type (\w+) struct \{\s`), field: leadingName},
	}
	isBookkeeping = phrases(`^(_?id|pk|uuid|(created|updated|deleted|inserted)_?(at|on)?|timestamps|softdeletes|gorm|serialversionuid)$`)
	isConstraint  = oneOf(`primary foreign constraint unique check index key`)
	isText        = phrases(`\b(string|text|varchar|charfield|textfield|str)\b`)
	// isTypedWord is part of a name that should not be a string.
	isTypedWord = oneOf(`price amount total count quantity qty date at age balance is`)
	isKeyOnly   = oneOf(`seq sequence sequences migrations lock locks ids tmp temp base abstract params param id empty`)
)

// findSchemas judges each model or table that the change adds.
func findSchemas(c change) []lineFinding {
	var found []lineFinding
	for line := range c.addedLines("model", "table", "base)", "schema", "entity", "z.object", "struct {", "public class", "public sealed", "public partial") {
		rest := c.New.Text[line.start:min(len(c.New.Text), line.start+longestStub)]
		for _, form := range schemaForms {
			match := form.opens().FindStringSubmatch(rest)
			if match == nil || hasWord(match[1], isKeyOnly) {
				continue
			}
			entries := form.entries(dialectOf(c.Path), rest, len(match[0]))
			text := strings.Join(entries, "\n")
			if !strings.Contains(text, form.needs) || strings.Contains(text, "abstract") || strings.Contains(text, "proxy") ||
				c.ending == ".sql" && (isAltered(c.New.Text) || strings.Contains(strings.ToLower(text), "references")) && len(entries) == 1 {
				continue
			}
			if f, is := form.judge(match[1], entries); is {
				if f.line = line.number; strings.Contains(match[0], "z.object") && !saysUnfinished(rest[:min(len(rest), len(match[0])+len(text)+40)]) {
					f.severity = review.Warn
				}
				if !isOnPurpose(c.New.Line(line.number-1) + "\n" + c.New.Line(line.number+1)) {
					found = append(found, f)
				}
			}
		}
	}
	return found
}

var (
	isAltered   = phrases(`add column|inherits|partition of`)
	isOnPurpose = phrases(`(--|//|#|\*|""").*(no other|only (an? |the |its )?(id|key)|sequence|counter|intentional|deliberate|on purpose|by design)`)
)

func (form schemaForm) entries(d dialect, text string, from int) []string {
	var entries []string
	if form.indented {
		for _, line := range strings.Split(text[from:], "\n")[1:] {
			if strings.TrimSpace(line) != "" && indentOf(line) <= indentOf(text) {
				break
			}
			entries = append(entries, strings.TrimSpace(line))
		}
		return entries
	}
	code, _ := d.lex(text, from-1-(len(text[:from])-len(strings.TrimRight(text[:from], " \t\n"))), len(text))
	code = code[min(1, len(code)):max(min(1, len(code)), code.closer(0))]
	for start, i := 0, 0; i < len(code); i++ {
		if code[i].opens() {
			i = code.closer(i)
		}
		if i+1 == len(code) || form.commas && code[i].is(",") || !form.commas && (code[i].is(";") || strings.Contains(text[code[i].end:code[i+1].start], "\n")) {
			begin := code[start].start
			if text[begin-1] == '$' {
				begin--
			}
			entries, start = append(entries, text[begin:code[i].end]), i+1
		}
	}
	return entries
}

func (form schemaForm) judge(name string, entries []string) (lineFinding, bool) {
	var fields []string
	allText, related := true, false
	for _, entry := range entries {
		match := form.field().FindStringSubmatch(entry)
		if match == nil {
			continue
		}
		if field := strings.Join(match[1:], ""); !isBookkeeping(field) && (!isConstraint(field) || !strings.Contains(entry, "(") || isText(entry)) {
			fields, allText = append(fields, field), allText && isText(entry)
			related = related || strings.HasSuffix(strings.ToLower(field), "id") || field == "..."
		}
	}
	f := lineFinding{rule: thinSchema, severity: review.Warn, evidence: name}
	switch {
	case len(fields) == 0:
		f.rule, f.severity, f.message = emptySchema, review.Block, name+" has no field but its id"
	case len(fields) == 1 && !related:
		f.message = name + " has only one real field"
	case allText && slices.ContainsFunc(fields, func(field string) bool { return hasWord(field, isTypedWord) }):
		f.message = name + " keeps every field as a string"
	}
	return f, f.message != ""
}
