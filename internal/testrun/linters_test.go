package testrun

import (
	"os"
	"path/filepath"
	"testing"
)

func TestScriptLintersArePassedOver(t *testing.T) {
	need(t, "ruby", "php")
	const ruby, php, shell = "#!/usr/bin/env ruby\nexit 1", "#!/usr/bin/env php\n<?php exit(1);", "#!/bin/sh\nexit 1"
	programs := tree{
		"bin/rubocop": ruby, "bin/migrate": ruby, "vendor/bin/phpcs": php, "vendor/bin/phpstan": php, "vendor/bin/phpunit": php,
		"path/bundle": shell, "path/standardrb": shell, "path/ktlint": shell,
	}
	o := lay(t, programs)
	for name := range programs {
		if err := os.Chmod(filepath.Join(o.Root, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	o.Env = append(o.Env, "PATH="+filepath.Join(o.Root, "path")+":"+os.Getenv("PATH"))
	for command, isLint := range map[string]bool{
		"bin/rubocop": true, "bundle exec rubocop -P": true, "standardrb": true, "vendor/bin/phpcs src": true, "php vendor/bin/phpstan analyse": true, "ktlint": true,
		"bin/migrate": false, "bundle exec rspec spec/rubocop": false, "vendor/bin/phpunit": false, "vendor/bin/phpunit tests/phpstan": false,
	} {
		for _, o.SkipLint = range []bool{false, true} {
			if result, skipped := mustRun(t, command, o), isLint && o.SkipLint; result.Passed() != skipped || result.LintSkipped != skipped {
				t.Errorf("%s, SkipLint %v: %+v", command, o.SkipLint, result)
			}
		}
	}
}
