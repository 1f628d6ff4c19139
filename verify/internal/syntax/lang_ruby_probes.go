package syntax

import (
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

func rubyProbing() Probing {
	return Probing{Probe: rubyProbe, KnockOut: rubyKnockOut, Runtime: rubySetUp, Spares: func(n *Node) bool {
		// What defined? is asked about does not run, and its answer depends on the form.
		return n.Kind() == "begin_block" || n.Kind() == "unary" && n.hasToken("defined?")
	}}
}

const rubyClauses = "rescue else ensure heredoc_body empty_statement"

func rubyProbe(n *Node, h Hook) (Patch, bool) {
	const lists = "program body_statement block_body then else ensure do begin"
	const declarations = "method singleton_method class singleton_class module alias undef begin uninterpreted"
	switch {
	case !n.Named, terms.OneOf(n.Kind(), rubyClauses):
		return Patch{}, false
	case n.Parent.Is(FunctionRole) && n.FieldName() == "body" && !n.Is(Block):
		return around(n, h.fill("($$N.hit($I); "), ")"), true
	case n.Kind() == "elsif":
		return around(n.Field("condition"), h.fill(" $$N.hit($I) || ("), ")"), !rubyDeclares(n)
	case terms.OneOf(n.Kind(), declarations), !terms.OneOf(n.Parent.Kind(), lists):
		return Patch{}, false
	}
	return around(n, h.fill(" $$N.hit($I); "), ""), !rubyDeclares(n)
}

// rubyDeclares tells what stands right in a class, and a file's imports, constants and visibility.
func rubyDeclares(n *Node) bool {
	for above := n.Parent; above != nil; above = above.Parent {
		if above.Is(FunctionRole, Lambda) {
			return false
		} else if above.Is(ClassRole) || above.Kind() == "singleton_class" {
			return true
		}
	}
	return n.Is(Assignment) || terms.OneOf(n.Field("method").Text(), "require require_relative autoload include using private public")
}

// rubyResult is what a method's last expression is there for. Every method has a result, but a wrong one
// is no fault where the method is called for its effect. Of several ends, the greatest counts.
// A knock-out alters a value, empties a method that is there for its effect, and leaves one alone that may be either.
type rubyResult int

const (
	rubyEffect rubyResult = iota
	rubyUnclear
	rubyValue
)

const (
	rubyCommands = "each each_with_index each_pair each_key each_value each_line each_char each_slice reverse_each times upto downto " +
		"puts print printf warn raise fail abort exit sleep write flush close push append unshift prepend concat clear store add insert"
	rubyQueries = "map flat_map filter_map collect select filter reject find detect reduce inject each_with_object sum count size length " +
		"min max min_by max_by sort sort_by group_by partition tally uniq compact flatten reverse zip first last take drop slice fetch dig index " +
		"keys values merge transform_values transform_keys join split chars lines strip chomp upcase downcase capitalize sub gsub tr scan " +
		"ljust rjust center format sprintf strftime inspect round floor ceil abs clamp fdiv pow new dup freeze Integer Float String Array"
)

// rubyResultOf follows calls of the file's own methods, to some depth.
func rubyResultOf(n *Node, depth int) (result rubyResult) {
	const deepest = 3
	var ends []*Node
	switch kind := n.Kind(); {
	case n == nil, n.Is(Null, Loop, Return), kind == "self", kind == "binary" && n.hasToken("<<"), kind == "assignment":
	case kind == "operator_assignment":
		if n.hasToken("||=") {
			return rubyValue
		}
	case n.Is(FunctionRole):
		if len(rubyReturned(n)) > 0 {
			return rubyValue
		}
		ends = append(ends, n.Field("body"))
	case n.Is(Block, Wrapper), kind == "begin", kind == "else":
		var last *Node
		for _, child := range n.Children() {
			if !terms.OneOf(child.Kind(), rubyClauses) || child.Kind() == "else" {
				last = child
			}
		}
		ends = append(ends, last)
	case n.Is(If), kind == "when", kind == "in_clause", kind == "rescue_modifier":
		ends = append(ends, n.Field("consequence", "body"), n.Field("alternative"))
	case n.Is(Switch):
		ends = slices.DeleteFunc(n.Children(), func(child *Node) bool { return child.FieldName() == "value" })
	case kind == "binary" && terms.OneOf(n.Field("operator").Text(), "&& || and or") && rubyResultOf(n.Field("right"), depth) != rubyValue,
		kind == "yield", kind == "super":
		return rubyUnclear
	case kind == "call", kind == "identifier":
		name := n.Field("method").Text()
		if kind == "identifier" {
			name = n.Text()
		}
		all := n.File.Functions()
		own := slices.IndexFunc(all, func(f *Function) bool { return f.Name == name && f.Node.Is(FunctionRole) })
		switch {
		case strings.HasSuffix(name, "?"), strings.HasPrefix(name, "to_"):
			return rubyValue
		case own >= 0 && n.Field("receiver") == nil && depth < deepest:
			return rubyResultOf(all[own].Node, depth+1)
		case kind == "identifier" && isRubyLocal(n), kind == "call" && terms.OneOf(name, rubyQueries):
			return rubyValue
		case !terms.OneOf(name, rubyCommands):
			return rubyUnclear
		}
	default:
		return rubyValue
	}
	for _, end := range ends {
		result = max(result, rubyResultOf(end, depth))
	}
	return result
}

// isRubyLocal tells a variable from a call without arguments.
func isRubyLocal(name *Node) bool {
	method := name.Enclosing(FunctionRole)
	for assignment := range method.All(Assignment) {
		if assignment.Field("left").Text() == name.Text() {
			return true
		}
	}
	return method != nil && slices.Contains(method.Function().Parameters, name.Text())
}

// rubyReturned lists the values that a method's return statements give, those in its blocks too.
func rubyReturned(method *Node) (values []*Node) {
	method.Field("body").Walk(func(n *Node) bool {
		if n.Is(Return) {
			values = append(values, slices.DeleteFunc(n.Child(Arguments).Children(), func(value *Node) bool {
				return value.Is(Null) || terms.OneOf(value.Kind(), "self pair splat_argument hash_splat_argument heredoc_body")
			})...)
		}
		returnsItself := n.Kind() == "lambda" || n.Is(Lambda) && terms.OneOf(n.Parent.Field("method").Text(), "lambda define_method define_singleton_method")
		return !n.Is(FunctionRole) && !returnsItself
	})
	return values
}

func rubyKnockOut(f *Function, h Hook) (patches []Patch) {
	statements := f.Body.Children()
	if !f.Node.Is(FunctionRole) || f.Body.Is(Block) && len(statements) == 0 || terms.OneOf(f.Name, "initialize initialize_copy hash respond_to_missing?") {
		return nil
	}
	result := rubyResultOf(f.Node, 0)
	if strings.HasSuffix(f.Name, "?") || strings.HasPrefix(f.Name, "to_") {
		result = rubyValue
	} else if f.Node.Field("name").Kind() == "setter" {
		result = rubyEffect
	}
	switch {
	case result == rubyUnclear:
		return nil
	case result == rubyEffect && !f.Body.Is(Block):
		return []Patch{around(f.Body, h.fill("(return self if $$N.skips($I); "), ")")}
	case result == rubyEffect:
		// With self, a chain of calls goes on.
		return []Patch{insertAt(statements[0].Start, h.fill(" return self if $$N.skips($I); "))}
	case !f.Body.Is(Block):
		patches = append(patches, around(f.Body, h.fill("$$N.pass($I, ("), "))"))
	default:
		// A body that ends in a return is no value, but may follow &&. A heredoc may reach up to the method's end.
		patches = append(patches, insertAt(statements[0].Start, h.fill(" $$N.pass($I, $$N && begin ")), insertAt(f.Node.End-int32(len("end")), ";end) "))
	}
	for _, value := range rubyReturned(f.Node) {
		patches = append(patches, around(value, h.fill(" $$N.pass($I, ("), "))"))
	}
	return patches
}

// rubySetUp adds a BEGIN block, which runs first wherever it stands: at the end, magic comments stay what they are.
func rubySetUp(f *File, r Runtime) []Patch {
	setUp := "BEGIN { $" + r.Name + " ||= ::Object.new.instance_eval(" + quoteBytes(r.fill(rubyRuntime, quoteBytes)) + ") }"
	for child := range f.Root().AllChildren() {
		if child.Kind() == "uninterpreted" {
			return []Patch{insertAt(f.lineStarts[child.Line()-1], setUp+"\n")}
		}
	}
	return []Patch{f.appended(setUp)}
}

// It takes what it needs from IO at once, before a test can mock that.
const rubyRuntime = `@seen, @open, @wrap = {}, ::IO.method(:sysopen), ::IO.method(:for_fd)

def file(path, mode)
  io = @wrap.call(@open.call(path, mode), mode)
  yield io
rescue ::StandardError
  nil
ensure
  io.close if io
end

@chosen = file($SWITCH, "rb") { |io| io.sysread(20).to_i }

def hit(id)
  return if @seen[id]
  @seen[id] = true
  file($LOG, "ab") { |io| io.syswrite("#{id}\n") }
  nil
end

def skips(id)
  hit($WRONG) if id == @chosen
  id == @chosen
end

def pass(id, value)
  return value unless id == @chosen
  wrong = other(value, 0)
  hit($WRONG) unless wrong.equal?(value)
  wrong
rescue ::StandardError
  value
end

def other(value, depth)
  case value
  when true, false then !value
  when ::Numeric then value.coerce(value.zero? ? 1 : 0).first.then { |number| ::Integer === value ? number.to_i : number }
  when ::String then value.dup.replace(value == $TEXT ? "" : $TEXT)
  when ::Symbol then value == :knocked_out ? :other : :knocked_out
  when ::Time then value + 86_400
  when ::Array then value.dup.clear
  when ::Hash
    return value.dup.clear unless depth < 5 && !value.empty? && value.keys.all?(::Symbol)
    fields(value, value, depth) { |changed| value.merge(changed) }
  when ::Struct
    fields(value, value.to_h, depth) { |changed| changed.each_with_object(value.dup) { |(name, field), twin| twin[name] = field } }
  else
    return value.dup.clear if defined?(::Set) && ::Set === value
    return value unless ::RUBY_VERSION >= "3.2" && ::Data === value
    fields(value, value.to_h, depth) { |changed| value.with(**changed) }
  end
end

def fields(value, old, depth)
  return value if depth > 4
  changed = old.transform_values { |field| other(field, depth + 1) }
  changed.all? { |name, field| field.equal?(old[name]) } ? value : yield(changed)
end

self`
