package stubs

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// isRoute reports whether the function answers HTTP requests.
func (f *function) isRoute() bool {
	return f.served || routeHeader.In(f.header) || !f.property && routeMount.In(f.mount) || httpMethod.In(f.name)
}

// route is what tells a route's method and path.
func (f *function) route() string {
	annotations, _, _ := strings.Cut(f.header, f.name+"(")
	if f.lambda {
		annotations = ""
	}
	if httpMethod.In(f.name) || f.name == "handler" || f.lambda && f.mount == "" {
		annotations += " " + f.Path
	}
	return f.name + " " + f.mount + " " + annotations
}

// writes reports whether a route is meant to change something.
func (f *function) writes() bool {
	return writeMethods.In(f.route()) || effectVerbs.In(f.name)
}

// isJob reports whether the function is what a background job or a command runs.
func (f *function) isJob() bool {
	return jobWords.In(f.owner+" "+f.ownerHeader) && !outputWords.In(f.owner) && entryPoints.Has(f.name)
}

func (f *function) isProbe() bool {
	return probeWords.In(f.route()+" "+f.owner) && !writeMethods.In(f.route()) && !strings.ContainsAny(f.mount, ":{")
}

// isEventHandler reports whether the function is what a button or a form does.
func (f *function) isEventHandler() bool {
	if f.attribute {
		action := strings.TrimPrefix(f.name, "on")
		return (eventName.In(f.name) || action != f.name && (effectVerbs.Has(action) || actionWords.Has(action))) && !inertControl.In(f.mount)
	}
	return eventMount.In(f.mount) || f.isBound() || !f.property && eventName.In(f.name) && !f.overrides() && (f.Has(syntax.Components) || !strings.HasPrefix(f.name, "handle"))
}

// isBound reports whether a control calls the function. A prop's default only stands in for whatever the caller passes.
func (f *function) isBound() bool {
	if !f.bound()[f.name] {
		return false
	}
	return !strings.HasPrefix(f.name, "on") || !f.property && (!f.lambda || strings.HasPrefix(strings.TrimSpace(f.Line(f.line())), "const "+f.name+" ="))
}

var binding = lazy.Regexp(`(?:(?:@|v-on:|\bon:?)(?:[cC]lick|[sS]ubmit|Press)(?:\.prevent|\|preventDefault)?=["{](?:this\.)?|\bButton\((?:".*", )?action: |\bonPressed: |\.(?:clicked|triggered)\.connect\((?:self\.)?|Button\(.*\bcommand=(?:self\.)?)(\w+)["}(),]`)

func boundHandlers(file *syntax.File) map[string]bool {
	names := map[string]bool{}
	if !file.Has(syntax.BindsHandlers) {
		return names
	}
	for line := range strings.Lines(file.Text) {
		if match := binding.FindStringSubmatch(line); match != nil && !inertControl.In(line) {
			names[match[1]] = true
		}
	}
	return names
}

// verb is the first word of the name that says what the function does.
func (f *function) verb() string {
	words := terms.Words(f.name)
	if len(words) > 1 && terms.OneOf(words[0], "handle do try async bulk batch is") {
		return words[1]
	}
	if at := slices.IndexFunc(words, isWorkVerb); at > 0 && f.Has(syntax.SubjectFirst) {
		return words[at]
	}
	return terms.FirstWord(f.name)
}

func isWorkVerb(word string) bool {
	return effectVerbs.Has(word) || queryVerbs.Has(word) || computeVerbs.Has(word)
}

// takesInput reports whether there is a parameter besides a context.
func (f *function) takesInput() bool {
	return slices.ContainsFunc(f.parameters, func(name string) bool { return name != "ctx" && name != "_" && name != "args" && name != "kwargs" })
}

// isDeclaration reports whether the body is there only for others to replace.
func (f *function) isDeclaration() bool {
	return abstractHeader.In(strings.TrimPrefix(f.header, "export default")) || interfaceHeader.In(f.ownerHeader) || f.Has(syntax.OnlyDeclares)
}

// isInBase reports whether the function's class is there to be extended.
func (s subject) isInBase() bool {
	return baseClass.In(s.ownerHeader) || forSubclass.In(s.ownerDoc) || terms.FirstWord(strings.TrimPrefix(strings.TrimPrefix(s.ownerDoc, "The "), "A ")) == "base" ||
		s.owner != "" && forSubclass.In(s.doc) || s.isNamedAsBase() && !s.concrete
}

// isNamedAsBase is as true of a KnowledgeBase as of a HandlerBase, so it holds only for a class that nothing builds.
func (f *function) isNamedAsBase() bool {
	return baseWords.In(f.owner) || extensionPoint.In(f.owner) && !f.mayBeRequired()
}

func (f *function) overrides() bool { return overrideHeader.In(f.header) }

// mayBeRequired reports whether an interface or a parent could demand the function.
func (f *function) mayBeRequired() bool {
	marksOverrides := f.Has(syntax.MarksOverrides) && !strings.HasPrefix(f.ownerHeader, "implements")
	return f.overrides() || parentHeader.In(f.ownerHeader) && !marksOverrides || f.property || f.owner != "" && f.Has(syntax.Structural)
}

func (f *function) isConstructor() bool {
	name := strings.TrimPrefix(f.name, "~")
	return name == f.owner && name != "" || terms.OneOf(name, "constructor initialize init new") || strings.HasPrefix(name, "__") ||
		strings.HasPrefix(name, "operator")
}

// isStandIn reports whether the function is a default that others replace, or is not built into the product everywhere.
func (f *function) isStandIn() bool {
	return f.guarded || f.owner == "()" || f.isReassigned() || testServer.In(f.Path) && f.isRoute() ||
		f.property && defaultsMount.In(f.mount+f.owner)
}

// namesPlatform reports whether the file or its folder is named for a platform, or for all the others.
func (f *function) namesPlatform() bool {
	return platformWords.In(stemOf(f.Path)) || platformWords.Has(terms.FirstWord(path.Base(path.Dir(f.Path))))
}

// isReassigned reports whether a script soon gives an empty function's name another value, so that it is only a default.
func (f *function) isReassigned() bool {
	return f.Has(syntax.MutableFunctions) && len(f.statements) == 0 && f.name != "" && !f.attribute &&
		strings.Contains(f.Text[f.whole.end:min(len(f.Text), f.whole.end+longestStub)], f.name+" = ")
}

// isExplained reports whether a comment gives a reason for doing nothing. One that orders work gives none.
func (f *function) isExplained() bool {
	explains := func(r remark) bool { return explanation.In(r.prose()) && !ordersWork(r.prose()) }
	return idlingDoc.In(f.doc) || slices.ContainsFunc(f.comments(), explains) || aboutNullObject.In(f.ownerDoc) && f.ownerIsIdle()
}

// ownerIsIdle reports whether no method of the function's type does any work.
func (f *function) ownerIsIdle() bool {
	return !slices.ContainsFunc(f.all(), func(other *function) bool {
		return other.owner == f.owner && (!other.lambda || other.property) && !other.isConstructor() && !analyze(other).idle()
	})
}

// isListener reports whether an annotation hands the function to an object, as @socket.on("close") does.
func (f *function) isListener() bool {
	return slices.ContainsFunc(f.node.Annotations(), func(mark *syntax.Node) bool {
		return strings.Contains(mark.AnnotationName(), ".") && terms.OneOf(terms.LastName(mark.AnnotationName()), "on event")
	})
}

const (
	routeHeader terms.Pattern = `@\w+(\.\w+)*\.(route|get|post|put|patch|delete|api_route)\(|@(Get|Post|Put|Patch|Delete|Request)(Mapping)?\b|@(GET|POST|PUT|DELETE|api_view|require_POST|action\(detail)\b` +
		`|\[Http(Get|Post|Put|Patch|Delete)|#\[(get|post|put|patch|delete|Route)\(|http\.ResponseWriter|gin\.Context|echo\.Context|fiber\.Ctx|HttpServletResponse|impl (IntoResponse|Responder)`
	routeMount   terms.Pattern = "(?i)(^|[.:>])(map)?(get|post|put|patch|delete|all|handle|handlefunc|route)\\s*\\(?\\s*[\"'`](\\w+ )?/"
	httpMethod   terms.Pattern = `^(GET|POST|PUT|PATCH|DELETE)$`
	writeMethods terms.List    = `post put patch delete`
	eventName    terms.Pattern = `^(on|handle)_?([A-Z]\w*)?([cC]lick|[sS]ubmit|[pP]ress|[sS]ave|[dD]elete|[rR]emove|[cC]onfirm|[tT]ap)(ed)?$|^handle_?[A-Za-z]|(Tapped|Clicked|Pressed|_Click)$`
	actionWords  terms.List    = `edit select search`
	// inertControl matches a control that is not meant to react.
	inertControl    terms.Pattern = `\b(disabled|readOnly|checked)\b`
	eventMount      terms.Pattern = `(addEventListener|\.on)\(\s*["'](click|submit)["']|\.setOnClickListener\b`
	jobHeader       terms.Pattern = `@(\w+\.)*(shared_task|task|Scheduled|Cron|KafkaListener|RabbitListener|EventListener|receiver)\b`
	jobWords        terms.List    = `job worker task consumer queue command`
	entryPoints     terms.List    = `handle call run execute perform`
	abstractHeader  terms.Pattern = `@(\w+\.)*(abstract\w+|overload|singledispatch\w*|hookspec|group|callback|deprecated|Deprecated|Pointcut|Preview)\b|\b(virtual|open|default) |\b_*weak\b|\[Obsolete`
	interfaceHeader terms.Pattern = `\b(interface|trait|protocol) |\b(Protocol|Interface)\b[\],)[]`
	baseClass       terms.Pattern = `\babstract\b|\bABC(Meta)?\b`
	extensionPoint  terms.Pattern = `(^Plugin|Hooks?|Listener|Observer|Visitor|Callbacks?|Delegate)$`
	baseWords       terms.List    = `base abstract mixin interface protocol`
	overrideHeader  terms.Pattern = `@[oO]verride\b|\boverride\b`
	parentHeader    terms.Pattern = `\b(implements|extends|for) |class \w+\s*(\(\s*\w|<\s+\w|:\s*\w)|\)\s*:\s*[A-Z]|object\s*:`
	platformWords   terms.List    = `windows win linux darwin macos unix posix bsd freebsd wasm wasi nocgo other others`
	nullName        terms.Phrase  = `no_?op|no_?auth|permissive|(allow|deny|accept|permit|trust)_?(all|any)|(_nop|_none|nothing)$`
	aboutNullObject terms.Phrase  = `no-?op|does nothing|do-nothing|null object|discards|\b(is|are) (switched |turned )?(off|disabled)|in tests|for test|dry.run`
	defaultsMount   terms.Phrase  = `context|default|mock|provide`
)
