package stubs

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

func hasRouteHeader(text string) bool {
	return matches(text, `@\w+(\.\w+)*\.(route|get|post|put|patch|delete|api_route)\(|@(Get|Post|Put|Patch|Delete|Request)(Mapping)?\b|@(GET|POST|PUT|DELETE|api_view|require_POST|action\(detail)\b`+
		`|\[Http(Get|Post|Put|Patch|Delete)|#\[(get|post|put|patch|delete|Route)\(|http\.ResponseWriter|gin\.Context|echo\.Context|fiber\.Ctx|HttpServletResponse|impl (IntoResponse|Responder)`)
}

func hasRouteMount(text string) bool {
	return matches(text, "(?i)(^|[.:>])(map)?(get|post|put|patch|delete|all|handle|handlefunc|route)\\s*\\(?\\s*[\"'`](\\w+ )?/")
}

func isHTTPMethod(text string) bool { return matches(text, `^(GET|POST|PUT|PATCH|DELETE)$`) }

func isWriteMethod(word string) bool { return listed(word, `post put patch delete`) }

func isEventName(text string) bool {
	return matches(text, `^(on|handle)_?([A-Z]\w*)?([cC]lick|[sS]ubmit|[pP]ress|[sS]ave|[dD]elete|[rR]emove|[cC]onfirm|[tT]ap)(ed)?$|^handle_?[A-Za-z]|(Tapped|Clicked|Pressed|_Click)$`)
}

func isActionWord(word string) bool { return listed(word, `edit select search`) }

// isInert matches a control that is not meant to react.
func isInert(text string) bool { return matches(text, `\b(disabled|readOnly|checked)\b`) }

func hasEventMount(text string) bool {
	return matches(text, `(addEventListener|\.on)\(\s*["'](click|submit)["']|\.setOnClickListener\b`)
}

func hasJobHeader(text string) bool {
	return matches(text, `@(\w+\.)*(shared_task|task|Scheduled|Cron|KafkaListener|RabbitListener|EventListener|receiver)\b`)
}

// isRoute reports whether the function answers HTTP requests.
func (f *function) isRoute() bool {
	return f.served || hasRouteHeader(f.header) || !f.property && hasRouteMount(f.mount) || isHTTPMethod(f.name)
}

// route is what tells a route's method and path.
func (f *function) route() string {
	annotations, _, _ := strings.Cut(f.header, f.name+"(")
	if f.lambda {
		annotations = ""
	}
	if isHTTPMethod(f.name) || f.name == "handler" || f.lambda && f.mount == "" {
		annotations += " " + f.Path
	}
	return f.name + " " + f.mount + " " + annotations
}

// writes reports whether a route is meant to change something.
func (f *function) writes() bool {
	return hasWord(f.route(), isWriteMethod) || hasWord(f.name, isEffectVerb)
}

// isJob reports whether the function is what a background job or a command runs.
func (f *function) isJob() bool {
	return hasWord(f.owner+" "+f.ownerHeader, isJobWord) && !hasWord(f.owner, isOutputWord) && isEntryPoint(f.name)
}

func isJobWord(word string) bool { return listed(word, `job worker task consumer queue command`) }

func isEntryPoint(word string) bool { return listed(word, `handle call run execute perform`) }

func (f *function) isProbe() bool {
	return hasWord(f.route()+" "+f.owner, isProbeWord) && !hasWord(f.route(), isWriteMethod) && !strings.ContainsAny(f.mount, ":{")
}

// isEventHandler reports whether the function is what a button or a form does.
func (f *function) isEventHandler() bool {
	if f.attribute {
		action := strings.TrimPrefix(f.name, "on")
		return (isEventName(f.name) || action != f.name && (isEffectVerb(action) || isActionWord(action))) && !isInert(f.mount)
	}
	return hasEventMount(f.mount) || f.isBound() || !f.property && isEventName(f.name) && !f.overrides() && (f.Has(syntax.Components) || !strings.HasPrefix(f.name, "handle"))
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
		if match := binding.FindStringSubmatch(line); match != nil && !isInert(line) {
			names[match[1]] = true
		}
	}
	return names
}

// verb is the first word of the name that says what the function does.
func (f *function) verb() string {
	words := wordsOf(f.name)
	if len(words) > 1 && terms.OneOf(words[0], "handle do try async bulk batch is") {
		return words[1]
	}
	if at := slices.IndexFunc(words, isWorkVerb); at > 0 && f.Has(syntax.SubjectFirst) {
		return words[at]
	}
	return firstWord(f.name)
}

func isWorkVerb(word string) bool {
	return isEffectVerb(word) || isQueryVerb(word) || isComputeVerb(word)
}

// takesInput reports whether there is a parameter besides a context.
func (f *function) takesInput() bool {
	return slices.ContainsFunc(f.parameters, func(name string) bool { return name != "ctx" && name != "_" && name != "args" && name != "kwargs" })
}

func hasAbstractHeader(text string) bool {
	return matches(text, `@(\w+\.)*(abstract\w+|overload|singledispatch\w*|hookspec|group|callback|deprecated|Deprecated|Pointcut|Preview)\b|\b(virtual|open|default) |\b_*weak\b|\[Obsolete`)
}

func isInterface(text string) bool {
	return matches(text, `\b(interface|trait|protocol) |\b(Protocol|Interface)\b[\],)[]`)
}

func isBaseClass(text string) bool { return matches(text, `\babstract\b|\bABC(Meta)?\b`) }

func saysBase(text string) bool { return reads(text, `^\W*(the |a )?base\b`) }

func isExtensionPoint(text string) bool {
	return matches(text, `(^Plugin|Hooks?|Listener|Observer|Visitor|Callbacks?|Delegate)$`)
}

func isBaseWord(word string) bool { return listed(word, `base abstract mixin interface protocol`) }

func hasOverrideHeader(text string) bool { return matches(text, `@[oO]verride\b|\boverride\b`) }

func hasParent(text string) bool {
	return matches(text, `\b(implements|extends|for) |class \w+\s*(\(\s*\w|<\s+\w|:\s*\w)|\)\s*:\s*[A-Z]|object\s*:`)
}

func isPlatformWord(word string) bool {
	return listed(word, `windows win linux darwin macos unix posix bsd freebsd wasm wasi fallback compat shim polyfill nocgo`)
}

func isPlatformFolder(word string) bool { return listed(word, `sys os platform platforms arch`) }

func isDoublePrefix(word string) bool {
	return listed(word, `noop nop null dummy fake mock stub empty always never identity`)
}

func isNullName(text string) bool {
	return reads(text, `no_?op|no_?auth|permissive|(allow|deny|accept|permit|trust)_?(all|any)`)
}

func hasDoubleSuffix(text string) bool {
	return matches(text, `(_no_?op|_nop|_none|No[oO]p|Nothing|_nothing)$`)
}

func isDefaultsMount(text string) bool { return reads(text, `context|default|mock|provide`) }

// isDeclaration reports whether the body is there only for others to replace.
func (f *function) isDeclaration() bool {
	return hasAbstractHeader(strings.TrimPrefix(f.header, "export default")) || isInterface(f.ownerHeader) || f.Has(syntax.OnlyDeclares)
}

// isInBase reports whether the function's class is there to be extended.
func (f *function) isInBase() bool {
	return isBaseClass(f.ownerHeader) || hasWord(f.owner, isBaseWord) || leavesToSubclass(f.ownerDoc) || saysBase(f.ownerDoc) ||
		isExtensionPoint(f.owner) && !f.mayBeRequired() || f.owner != "" && leavesToSubclass(f.doc)
}

func (f *function) overrides() bool { return hasOverrideHeader(f.header) }

// mayBeRequired reports whether an interface or a parent could demand the function.
func (f *function) mayBeRequired() bool {
	marksOverrides := f.Has(syntax.MarksOverrides) && !strings.HasPrefix(f.ownerHeader, "implements")
	return f.overrides() || hasParent(f.ownerHeader) && !marksOverrides || f.property || f.owner != "" && f.Has(syntax.Structural)
}

func (f *function) isConstructor() bool {
	name := strings.TrimPrefix(f.name, "~")
	return name == f.owner && name != "" || terms.OneOf(name, "constructor initialize init new") || strings.HasPrefix(name, "__") ||
		strings.HasPrefix(name, "operator")
}

// isStandIn reports whether the function is a null object, a test double, or one platform's version.
func (f *function) isStandIn() bool {
	stem := strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path))
	isDouble := func(name string) bool {
		return hasWord(name, isDoubleWord) || firstWord(name) == "no" || isNullName(name)
	}
	return f.guarded || isDouble(f.owner) || isDoublePrefix(firstWord(f.name)) || hasDoubleSuffix(f.name) || f.owner == "()" || isDouble(stem) || f.isForOnePlatform(stem) ||
		f.isReassigned() || isTestServer(f.Path) && f.isRoute() ||
		f.property && isDefaultsMount(f.mount+f.owner)
}

// isForOnePlatform goes by the path. "Other" names a platform only as a suffix or among platforms.
func (f *function) isForOnePlatform(stem string) bool {
	folder := path.Base(path.Dir(f.Path))
	if hasWord(stem, isPlatformWord) || isPlatformWord(firstWord(folder)) {
		return true
	}
	isOther := func(word string) bool { return word == "other" || word == "others" }
	words := wordsOf(stem)
	return !f.Has(syntax.PlatformsByTag) && (len(words) > 1 && isOther(words[len(words)-1]) || isOther(stem) && isPlatformFolder(folder) ||
		isOther(folder) && isPlatformFolder(path.Base(path.Dir(path.Dir(f.Path)))))
}

// isReassigned reports whether a script soon gives an empty function's name another value, so that it is only a default.
func (f *function) isReassigned() bool {
	return f.Has(syntax.MutableFunctions) && len(f.statements) == 0 && f.name != "" && !f.attribute &&
		strings.Contains(f.Text[f.whole.end:min(len(f.Text), f.whole.end+longestStub)], f.name+" = ")
}

// isExplained reports whether a comment gives a reason for doing nothing.
func (f *function) isExplained() bool {
	return documentsIdling(f.doc) || saysNullObject(f.ownerDoc) || slices.ContainsFunc(f.comments(), func(r remark) bool { return explains(r.prose()) })
}

func saysNullObject(text string) bool {
	return reads(text, `no-?op|does nothing|do-nothing|null object|discards|\b(is|are) (switched |turned )?(off|disabled)|in tests|for test|dry.run`)
}
