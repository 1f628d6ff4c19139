package stubs

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// schemaForm is one way to declare a model or a table.
type schemaForm struct {
	// opens matches from the start of a line to the start of the fields, and captures the name.
	opens lazy.Regexp
	// field captures the name of a field in one entry.
	field lazy.Regexp
	// indented: the fields are the deeper lines. Otherwise they stand in the bracket that ends the match.
	indented bool
	// commas separate the entries, and not lines.
	commas bool
	// needs is what tells a model from any other type.
	needs string
	// validates: it describes an input, which may rightly be empty.
	validates bool
}

var (
	leadingName = lazy.Regexp("^[\"'`\\[]?(\\w+)")
	objectKey   = lazy.Regexp(`^["']?(\.\.\.|\w+)`)
	schemaForms = []schemaForm{
		{opens: lazy.Regexp(`^model (\w+) \{`), field: leadingName},
		{opens: lazy.Regexp("^(?i)\\s*create table (?:if not exists )?[\"`\\[]?([\\w.]+)[\"`\\]]?\\s*\\("), field: leadingName, commas: true},
		{opens: lazy.Regexp(`^class (\w+)\((?:(?:models|db|peewee|ormar)\.Model|Base|SQLModel, table=True)\):`), field: lazy.Regexp(`^([a-zA-Z]\w*)\s*[:=]`), indented: true},
		{opens: lazy.Regexp(`^class (\w+)\((?:BaseModel|(?:serializers\.)?Serializer|forms\.Form)\):`), field: lazy.Regexp(`^([a-zA-Z]\w*)\s*[:=]`), indented: true, validates: true},
		{opens: lazy.Regexp(`^\s*create_table[ (]+[:"'](\w+).* do \|t\|`), field: lazy.Regexp(`^t\.(?:\w+[ (]+[:"'])?(\w+)`), indented: true},
		{opens: lazy.Regexp(`^\s*Schema::create\('(\w+)'.*\{`), field: lazy.Regexp(`^\$table->(?:\w+\(')?(\w+)`)},
		{opens: lazy.Regexp(`^(?:export )?const (\w+) = (?:new (?:mongoose\.)?Schema(?:<\w+>)?\(|(?:pg|mysql|sqlite)Table\(\s*["']\w+["'],\s*|sequelize\.define\(\s*["']\w+["'],\s*|defineTable\()\s*\{`), field: objectKey, commas: true},
		{opens: lazy.Regexp(`^(?:export )?const (\w+) = (?:z|v|[yY]up|Joi|Type)\.[oO]bject\((?:\)\.(?:shape|keys)\()?\s*\{`), field: objectKey, commas: true, validates: true},
		{opens: lazy.Regexp(`^\s*(?:await |return )?queryInterface\.createTable\(\s*["'](\w+)["'],\s*\{`), field: objectKey, commas: true},
		{opens: lazy.Regexp(`^(\w+)\.init\(\s*\{`), field: objectKey, commas: true, needs: "DataTypes."},
		{opens: lazy.Regexp(`^.*\.createTable\(\s*["'](\w+)["'], (?:function ?)?\(?\w+\)? (?:=> )?\{`), field: lazy.Regexp(`^(?:\w+\.)?(?:\w+\(["'])?(\w+)`)},
		{opens: lazy.Regexp(`^\s*op\.create_table\(`), field: lazy.Regexp(`^(?:(?:\w+\.)?Column\(\s*["'](\w+)|(\*|\w+\(|\w+\.Column))`), commas: true},
		{opens: lazy.Regexp(`^object (\w+) ?: (?:(?:Int|Long)Id|UUID)?Table\(.*\) \{`), field: lazy.Regexp(`^val (\w+)`)},
		{needs: "gorm", opens: lazy.Regexp(`^type (\w+) struct \{\s`), field: leadingName},
	}
)

// model is a model or table that the change adds.
type model struct {
	schemaForm
	name        string
	line, start int
	// fields leave out the id and its like.
	fields  []string
	allText bool
	// mayBeEmpty: it validates an input, and nothing says that there is one.
	mayBeEmpty bool
}

func readModels(c change) (found []model) {
	for line := range c.addedLines("model", "table", "base)", "schema", ".object(", ".init(", "struct {") {
		rest := c.New.Text[line.start:min(len(c.New.Text), line.start+longestStub)]
		for _, form := range schemaForms {
			match := form.opens.FindStringSubmatch(rest)
			if match == nil {
				continue
			}
			entries := form.entries(c.New, rest, len(match[0]))
			name := nameOfModel(match, entries)
			if name == "" || keyOnlyNames.In(name) {
				continue
			}
			text := strings.Join(entries, "\n")
			if !strings.Contains(text, form.needs) || strings.Contains(text, "abstract") || strings.Contains(text, "proxy") ||
				c.New.Has(syntax.Alters) && (laterColumns.In(c.New.Text) || strings.Contains(strings.ToLower(text), "references")) && len(entries) == 1 {
				continue
			}
			if !onPurpose.In(c.New.Line(line.number-1) + "\n" + c.New.Line(line.number+1)) {
				m := model{schemaForm: form, name: name, line: line.number, start: line.start}
				m.fields, m.allText = form.fieldsIn(entries)
				m.mayBeEmpty = form.validates && !unfinished.In(rest[:min(len(rest), len(match[0])+len(text)+40)]) && !c.expectsFields(name, rest[len(match[0]):], line.number)
				found = append(found, m)
			}
		}
	}
	return append(found, readEntities(c)...)
}

// nameOfModel takes the name from the first entry where the opening has none.
func nameOfModel(match, entries []string) string {
	if len(match) > 1 {
		return match[1]
	}
	if len(entries) > 0 && strings.ContainsAny(entries[0][:1], `"'`) {
		return strings.Trim(entries[0], `"',`)
	}
	return ""
}

// expectsFields reports whether a validator is closed with no field, though its name or its comment speaks of data.
func (c change) expectsFields(name, inside string, number int) bool {
	if c.New.Has(syntax.Docstrings) && !c.New.Has(syntax.OnlyDeclares) {
		doc := strings.TrimSpace(c.New.Line(number + 1))
		return holdsOnly(c.New, number, blankClass.In) && !aboutNoInput.In(doc) && (inputWords.In(name) || fieldListing.In(doc))
	}
	doc := strings.TrimSpace(c.New.Line(number - 1))
	return emptyClosing.In(inside) && !aboutNoInput.In(doc) && (inputWords.In(name) || commentLine.In(doc) && fieldListing.In(doc))
}

func (form schemaForm) entries(file *syntax.File, text string, from int) (entries []string) {
	if form.indented {
		for _, line := range strings.Split(text[from:], "\n")[1:] {
			if strings.TrimSpace(line) != "" && terms.Indent(line) <= terms.Indent(text) {
				break
			}
			entries = append(entries, strings.TrimSpace(line))
		}
		return entries
	}
	code, _ := lex(file, text, from-1-(len(text[:from])-len(strings.TrimRight(text[:from], " \t\n"))), len(text))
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

func (form schemaForm) fieldsIn(entries []string) (fields []string, allText bool) {
	allText = true
	for _, entry := range entries {
		if match := form.field.FindStringSubmatch(entry); match != nil {
			if field := strings.Join(match[1:], ""); !bookkeeping.In(field) && (!constraints.Has(field) || !strings.Contains(entry, "(") || textType.In(entry)) {
				fields, allText = append(fields, field), allText && textType.In(entry)
			}
		}
	}
	return fields, allText
}

const (
	bookkeeping  terms.Phrase  = `^(_?id|pk|uuid|(created|updated|deleted|inserted)_?(at|on)?|timestamps|increments|softdeletes|gorm|serialversionuid)$`
	constraints  terms.List    = `primary foreign constraint unique check index key`
	textType     terms.Phrase  = `\b(string|text|varchar|charfield|textfield|str)\b`
	keyOnlyNames terms.List    = `seq sequence sequences migrations lock locks ids tmp temp base abstract params param id empty`
	emptyClosing terms.Pattern = `^\s*\}\)(;|\n[^.]*(\n|$))`
	blankClass   terms.Pattern = `^(pass|\.\.\.|""".*""")$`
	aboutNoInput terms.Phrase  = `\b(no|none|nothing|empty|without|any)\b`
	fieldListing terms.Phrase  = `\bvalidat|\w, \w.* and \w`
	inputWords   terms.List    = `create update form signup register registration`
	laterColumns terms.Phrase  = `add column|inherits|partition of`
	onPurpose    terms.Phrase  = `(--|//|#|\*|""").*(no other|only (an? |the |its )?(id|key)|sequence|counter|intentional|deliberate|on purpose|by design)`
)
