package stubs

import "gitpf/verify/internal/terms"

// What names promise.
const (
	// effectVerbs: the function changes something outside itself.
	effectVerbs terms.List = `save store persist insert upsert update delete remove purge prune send publish upload download sync synchronize
		charge refund pay capture transfer withdraw deposit checkout submit create register unregister enqueue schedule reschedule notify
		deliver dispatch export import migrate backup restore rollback deploy provision archive revoke invite cancel approve reject reserve
		process apply execute perform run ingest rotate invalidate evict subscribe unsubscribe login logout signup signin authenticate
		activate deactivate assign grant mark retry reconcile reindex rebuild refresh renew issue book ship fulfill email post put push
		write add move copy rename merge install uninstall connect upgrade cleanup expire suspend ban block redeem settle forward
		broadcast replicate compact generate resend confirm place enroll change toggle share destroy attach trigger reset clear`
	// queryVerbs: the function gets data from somewhere.
	queryVerbs terms.List = `get fetch find load list search query lookup retrieve read count select top recent latest scan discover collect
		recommend suggest poll pull`
	// computeVerbs: the function's answer depends on its input.
	computeVerbs terms.List = `validate verify check authorize calculate calc compute parse convert transform encode decode encrypt decrypt
		hash sign compress decompress sanitize sanitise escape normalize normalise serialize deserialize extract filter sort rank score
		estimate evaluate resolve detect analyze analyse aggregate summarize translate format match compare diff tokenize predict classify
		dedupe deduplicate redact resize geocode quote total sum valid authorized permitted allowed eligible build render`
	predicateWords terms.List = `is has can should supports support needs wants allows allow accepts requires use uses enabled`
	// hookWords: each starts the name of a callback that an interface demands and that may do nothing.
	hookWords terms.List = `on before after pre will did visit enter exit leave dispose finalize drop setup teardown tear mouse key window
		component noop nop ignore deinit describe ready down downgrade backwards boot mounted unmount hook default assert`
	stageWords terms.List = `close flush reset init initialize configure start stop shutdown open set reverse clean clear free release unlock lock
		prepare end begin finish`
	bareHooks   terms.List = `upgrade up sync main cleanup destroy register`
	outputWords terms.List = `log logs logger logging print println printf debug trace warn warning info error err errors fatal dump show display
		report usage help hello greet greeting banner echo console stdout stderr terminal say announce main version welcome about status
		progress verbose audit output out render describe summary reporter printer die heartbeat tick fail failure connection disconnect open close exception msg message notice
		success deprecated deprecation header step title hint explain note instructions dry dev list tracing listener observer demo example`
	// doubleWords: each may name a null object, as fakeWords do a test double.
	doubleWords terms.List = `noop nop null nil faker fallback compat shim polyfill discard silent empty disabled void unimplemented
		unsupported spy test tests testing blackhole passthrough identity always never none nothing off quiet anonymous`
	probeWords terms.List = `health healthz healthcheck live livez liveness ready readyz readiness alive ping pong heartbeat version status
		robots favicon root home hello options preflight cors up teapot about info probe welcome head`
)

// What comments say.
const (
	todoTag terms.Pattern = `\b(TODO|FIXME|XXX|TBD|WIP|STUB)\b|^\W*(?i:todo|fixme)\s*([:(-]|$|(?i:implement|add)\b)|(?i:@todo)`
	// confession matches an admission that the code is not the real thing.
	confession terms.Phrase = `\b(in|for) (a|the|an) (real|actual|full|complete|proper|production|final)[- ](world |life )?(implementation|app|application|system|version|scenario|service|project|setup|code)\b|\bin (real|actual) implementation` +
		`|\b(real|actual|production|full|proper|complete) (implementation|version|code|app|system|logic) (would|will|should|goes|to follow|comes)` +
		`|\b(real|actual) (\w+ ){1,2}(logic|implementation|integration) (will|would|goes|to follow|comes later)|\bjust echo\w* .{0,40}\b(until we|for now)\b` +
		`|\b(assume|pretend)\b.{0,80}\b(real|actual) (\w+ ){1,3}((to|will) be (added|implemented|written)|comes later)` +
		`|\bin (production|reality|real life|practice)[,:]? ((this|we|you|it) ?)?('d|would)\b|\bin production[,:]? (use|call) (an? |the )?(real|actual|proper)\b|\bwould .{0,50}\bin (an? )?(real|actual|full) implementation` +
		`|\b(this|we|you) would (normally|actually|typically|usually)\b|\b(normally|here) (we|you|this) would\b` +
		`|\b(implementation|logic|code) (goes|will go|would go|to go|to be added) here|\b(your|add|insert|put) (\w+ ){0,3}(code|logic|implementation) here` +
		`|\breplace (this |it |me )?with (a |an |the )?(real|actual)\b|\b(placeholder|stub|stubbed|dummy|mock|fake) (implementation|logic|for now|until)` +
		`|\bfor now,? (we |we'll )?(just |simply |always )?(pretend|simulate|fake|mock|stub)|\b(mocked|faked|stubbed|simulated)( out)? for now` +
		`|\b(todo|fixme)\W+(actually\b|(do|add|use|call|make|write|implement) (the |an? )?(actual|real)\b|implement( this| me| it| later)?\W*$)|auto-generated method stub` +
		`|^\W*(return (an? )?)?(placeholder|stub)\W.{0,60}\b(later|real|actual|for now|until|would)\b|\bfor now,? this is (just )?an? (placeholder|stub)`
	// deferral matches words that put work off, which count only where the code does nothing.
	deferral terms.Phrase = `\bfor now\b|\bfor the (moment|time being)\b|\bnot (yet )?(implemented|wired|hooked|connected|done|written|finished)\b|\bunimplemented\b` +
		`|\bplaceholder\b|\bstub(bed|s)?\b|\bsimulat(e|es|ed|ing)\b|\bpretend|^simplified\b|\bhard-?\s?coded?\b|\btemporar(y|ily)\b|\b(mock|mocked|dummy|fake|sample) (data|response|result|value|user)` +
		`|\bto be (implemented|done|added|written|filled|completed|wired)|\b(implement|add|fill|wire|hook|finish|fix|write|figure out|deal with|do|come|done|implemented|added|handled)\b.{0,40}\b(later|follow-?up|next (pr|sprint|phase|iteration)|future)\b` +
		`|\bcoming soon\b|\b(goes|go|belongs) here\b|\bwould (call|query|send|fetch|be \w+ed|go|check|use|save|connect|look)|\buntil .{0,40}\b(ready|lands|exists|available|is in place|wired)` +
		`|\bleft as an exercise|^\W*implement\b|\bwill be (implemented|added|wired|replaced|filled)|\bneeds? (to be )?implement|\bomitted\b|\bskip(ping|ped)? .{0,30}for now|^\W*(\.\.\.|…)\W*$|\bpending\b.{0,20}implementation`
	// improvement matches a wish to better what already works.
	improvement terms.Phrase = `\b(cach(e|ing)|optimi[sz]|perf|faster|speed|refactor|clean ?up|rename|remove (this|once|when|after|in)|drop (this|once|when)|deprecat|consider|maybe|perhaps|could|might` +
		`|retr(y|ies)|configurable|more |better|improve|also\b|support|document|tests?\b|dedup|simplif|move (this|to)|extract|revisit|should (this|we)|i18n|locali[sz]|metrics|paginat|batch|instead)|\?`
	// explanation matches a reason for doing nothing.
	explanation terms.Phrase = `\bno-?ops?\b|\bnop\b|\b(do|does|doing) nothing\b|\bnothing\b|\bintentional|\bdeliberate|\bon purpose\b|\bby design\b|\bsubclass|\boverrid|\boverwrit` +
		`|\bby default\b|\bdefault (impl|behavio)|\bhook\b|\boptional\b|\bnot (needed|required|applicable|supported|used|necessary)|\bno (need|longer)|\bunused\b|\bdeprecated\b|\bcompatib` +
		`|\b(satisf|implement)(y|ies|s) (the )?\S+ interface|\brequired by\b|\balways\b|\bnever\b|\bignore[sd]?\b|\bdisabled\b|\bswitched off|\bnull object|\bunsupported\b|\bread-?only\b|\bdiscards?\b|\b(has|have|are|is) no\b|\bmarker\b`
	// idlingDoc matches documentation that says the function itself does nothing. Any other describes the work that is due.
	idlingDoc terms.Phrase = `\bno-?ops?\b|\bnop\b|\b(do|does|doing) nothing\b($|\.|[,:;] | here| by)|\bnothing to\b|\b(intentional|deliberate)ly|\bon purpose\b|\bby design\b|\bsubclass|\boverrid` +
		`|\bdefault (impl|behavio)|(^|\ban? )(\w+ )?hook\b|\bnot (needed|required|applicable|supported|used|necessary)|\bno (need|longer)|(^|@|\bis |\. )(deprecated|unused|disabled|unsupported|read-?only)\b|\bcompatib|\bmarker\b` +
		`|\b(satisf|implement)(y|ies|s) (the )?\S+ interface|\brequired by\b|\b(always|never) (\w+s|true|false|nil|null|none|empty|\w+ed)\b|\bnull object|^(\w+ )?discards\b|\b(has|have|needs?) no\b`
	forSubclass terms.Phrase = `sub-?class|overrid|overwrit|\babstract\b|\bmust (be )?(implement|define|provide)|should (be )?implement|derived|child class|concrete|implemented (by|in)\b|self\.class|__class__|type\(self\)`
)

// What data looks like.
const (
	inventedText terms.Phrase = `\b(john|jane) (doe|smith)\b|^(alice|bob|charlie|carol)\b|@(example|test)\.(com|org)|\blorem ipsum|\bacme\b|\b123 main\b` +
		`|^(mock|fake|dummy|sample|test|demo|example|stub)[-_ ]\w|^(item|product|user|post|task|order|project) (\d|one|two|[ab]$)|^(foo|bar)$`
	fakeWords    terms.List = `mock mocks mocked fake dummy stub stubs stubbed hardcoded canned placeholder`
	sampleWords  terms.List = `sample samples demo example examples seed seeds fixture fixtures preview template`
	optionsWords terms.List = `default defaults column columns option options config configuration settings schema menu nav navigation links tabs routes
		headers fields choices supported available types kinds levels rules metadata meta capabilities definitions presets steps params paths
		type header initial plans tiers languages locales currencies countries categories roles features commands tools manifest sitemap spec labels attributes`
)
