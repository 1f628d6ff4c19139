package syntax

// Trait is something that is true of some languages, and that a rule may ask about.
type Trait uint64

// The traits: how a file is read, what it is for, how it is written, and what its code means.
const (
	Grammar   Trait = 1 << iota // it is parsed
	Unmatched                   // its tests are not matched with those in a runner's report, nor is its grammar trusted to find errors
	Code                        // it is a program's source, though it has no Grammar
	Product                     // tests may cover it, though it has no Grammar

	Template      // it is markup that users see
	HoldsScripts  // scripts stand among its markup
	SingleFile    // a file is one component, with its markup and its scripts
	Declarative   // it holds settings, styles or a schema
	Settings      // a key may rightly have only a comment below it
	Schema        // it declares data
	Alters        // a later statement may give a table its columns
	OnlyDeclares  // its functions stand for those of another file
	BuildScript   // the build runs it
	ListsRunners  // as configuration, it names test runners without running them
	InlineTests   // tests stand in the file that they test
	Web           // it runs in a page, and code moves freely between such files
	Serverless    // under api/, a file is a route
	JSX           // its functions are there to return elements
	NativeViews   // its views are made by calls
	DrawsText     // it may put text on a screen
	BindsHandlers // it may give a function to a button by name

	SlashComments   // "//" and "/* */", which a Grammar implies unless it has HashComments
	HashComments    // "#"
	DashComments    // "--"
	TagComments     // "<!-- -->"
	Lifetimes       // a single quote need not start a string
	DotJoins        // a dot joins strings
	Indented        // indentation is meaning
	Docstrings      // a string that stands alone is documentation
	BareCalls       // a call needs no brackets
	BareStatements  // the grammar puts no node around a statement
	TrailingLambdas // f(x) { } parses as a call of a call
	FieldlessIf     // the grammar does not name the branch of an if
	NoSignatures    // a function without a body is an empty one
	Streams         // an operator after a call feeds it, and is no condition

	Commands            // each statement is a command, which may print an answer or fail a test
	LastIsResult        // the last expression of a body is its result
	BranchesGiveValues  // so is that of a branch
	CapitalBuilds       // calling a capitalized name makes an object
	DeclaresByAssigning // a name that is assigned is local
	Redefines           // a later definition replaces one of the same name
	MutableFunctions    // an empty function may be a default that is replaced
	Structural          // types have no parents, and meet interfaces without saying so
	MarksOverrides      // a method that a parent demands says so
	TemplateMethods     // a subclass often leaves a step empty
	ActionsRender       // an empty route renders its template
	SubjectFirst        // the verb of a name may follow its subject
	Components          // a function may be a component, and handleX its event handler
	Exports             // only an export statement hands a name out
	SharedNames         // a file may use another's names without importing it
)
