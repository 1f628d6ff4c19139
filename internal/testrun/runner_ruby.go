package testrun

import (
	"bytes"
	"os"
	"strings"
)

// ruby is RSpec and minitest, which one preload serves however they are started.
var ruby = runner{
	detect:  detectors{sure: detectRuby},
	prepare: preloadRuby,
	linters: []linter{{"rubocop", "*"}, {"standardrb", "*"}, {"bundle", `" exec rubocop "* | " exec standardrb "*`}},
	says: []message{
		{missing, "bundler: ", `^bundler: (?:command not found|not executable): `},
		{missing, "Could not ", `^Could not (?:locate Gemfile|find gem '|find \S+-\d.* in )`},
		{missing, "(Bundler::", `\(Bundler::(?:GemNotFound|GemfileNotFound|GitError|PathError|RubyVersionMismatch)\)$`},
		{missing, "(Gem::", `\(Gem::(?:GemNotFoundException|MissingSpec(?:Version)?Error)\)$`},
		{missing, "Your Ruby version is ", `^Your Ruby version is `},
		{missing, "rbenv: ", `^rbenv: (?:version .* is not installed|\S+ command not found)`},
		{missing, "Don't know how to build task", `^Don't know how to build task`},
		{missing, "No Rakefile found", `^No Rakefile found`},
		{unbuilt, "(LoadError)", `: cannot load such file -- .* \(LoadError\)$`},
	},
}

func detectRuby(p project) Detection {
	bundled := func(program string) string {
		if p.first("Gemfile", "gems.rb") != "" {
			return "bundle exec " + program
		}
		return program
	}
	if found := p.marked(bundled("rspec"), "", "spec/**/*_spec.rb", ".rspec"); found.Command != "" && !usesMinitestSpecs(p) {
		return found
	}
	if p.first("bin/rails") != "" && p.first("test/test_helper.rb") != "" {
		return Detection{Command: "bin/rails test", Because: "found bin/rails"}
	}
	const tests = "{test,spec}/**/{*_test,test_*,*_spec}.rb"
	if bytes.Contains(p.read("Rakefile"), []byte("TestTask")) {
		return p.marked(bundled("rake test"), "", tests)
	}
	return p.marked(bundled(`ruby -Ilib -Itest -Ispec -e 'Dir["`+tests+`"].sort.each { |f| require "./#{f}" }'`), "", tests)
}

func usesMinitestSpecs(p project) bool {
	return p.first(".rspec") == "" && bytes.Contains(p.read(p.first("spec/spec_helper.rb", "spec/**/*_spec.rb")), []byte("minitest"))
}

func preloadRuby(q *request) {
	if !q.mayRun("{Gemfile,gems.rb,Rakefile,.rspec,*.rb}", "rspec", "rake", "ruby", "rails") {
		return
	}
	q.listOnly()
	preload := q.install("git_pf_ruby.rb")
	if strings.ContainsAny(preload, " \t") { // RUBYOPT has no quoting
		q.keep("RUBYLIB", q.dir, string(os.PathListSeparator), "ruby", "rake", "rspec", "bundle")
		preload = "git_pf_ruby.rb"
	}
	q.add("RUBYOPT", "-r"+preload)
	// Spring would answer from a server that loaded other code.
	q.env = append(q.env, "DISABLE_SPRING=1")
}
