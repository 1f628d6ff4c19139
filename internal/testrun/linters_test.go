//go:build runners

package testrun

import (
	"testing"

	"gitpf/internal/testkit"
)

func TestRunnersPassOverRubyAndPHPLinters(t *testing.T) {
	testkit.Needs(t, "rubocop", "rake", "rspec", "phpcs", "composer")
	o := lay(t, tree{
		"ugly.rb": "x  =  1", "Rakefile": "require 'rubocop/rake_task'\nRuboCop::RakeTask.new",
		"spec/lint_spec.rb": "RSpec.describe('lint') { it('is clean') { expect(system('rake rubocop')).to be true } }",
		"ugly.php":          "<?php if(1){echo 1;}", "composer.json": `{"scripts": {"test": "phpcs ugly.php"}}`,
	})
	o.Env = append(o.Env, "COMPOSER_ALLOW_SUPERUSER=1", "COMPOSER_DISABLE_NETWORK=1", "XDG_CACHE_HOME="+t.TempDir())
	for command, isLint := range map[string]bool{"rake rubocop": true, "composer test": true, "phpcs ugly.php": true, "rspec": false} {
		for _, o.SkipLint = range []bool{false, true} {
			if result, skipped := mustRun(t, command, o), isLint && o.SkipLint; result.Passed() != skipped || result.LintSkipped != skipped {
				t.Errorf("%s, SkipLint %v: %+v", command, o.SkipLint, result)
			}
		}
	}
}
