package testrun

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// phpunit is not narrowed with the user's own --filter, or to a trait or an abstract class.
var phpunit = runner{
	detect:  detectors{sure: detectPHPUnit},
	prepare: preloadPHP,
	linters: []linter{{"phpcs", "*"}, {"php-cs-fixer", "*"}, {"phpstan", "*"}, {"psalm", "*"}},
	says: []message{
		{missing, "Could not open input file: ", `^Could not open input file: `},
		{missing, "Cannot open ", `^Cannot open (?:file|bootstrap script) "`},
		{missing, "PHPUnit requires ", `^(?:This version of )?PHPUnit requires `},
		{missing, "Composer detected issues", `Composer detected issues in your platform`},
		{missing, "vendor/autoload.php", `Failed opening required '[^']*vendor/autoload\.php'`},
		{missing, "is not defined", `^\s*Command "[^"]+" is not defined`},
	},
}

func detectPHPUnit(p project) Detection {
	manifest := p.read("composer.json")
	var composer struct{ Scripts map[string]json.RawMessage }
	if json.Unmarshal(manifest, &composer) == nil && composer.Scripts["test"] != nil {
		return Detection{Command: "composer test", Because: "composer.json has a test script"}
	}
	program := "phpunit"
	if p.first("vendor/bin/phpunit") != "" || bytes.Contains(manifest, []byte(`"phpunit/phpunit"`)) {
		program = "vendor/bin/phpunit"
	}
	if found := p.marked(program, "", "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"); found.Command != "" {
		return found
	}
	return p.marked(program+" tests", "", "tests/**/*Test.php")
}

// preloadPHP reaches PHPUnit through PHP's settings, since it is mostly started by its path.
func preloadPHP(q *request) {
	if !q.mayRun("{composer.json,phpunit*.xml*,*.php}", "php", "composer") {
		return
	}
	q.listOnly()
	q.install("phpunit.php")
	q.files["php/git-pf.ini"] = `auto_prepend_file="${GIT_PF_PHP}"` + "\n"
	if q.names {
		q.files["php/names"] = ""
	}
	// An empty entry stands for PHP's own folder.
	folders, isSet := q.lookup("PHP_INI_SCAN_DIR")
	if !isSet || folders != "" {
		folders += string(os.PathListSeparator)
	}
	q.env = append(q.env, "PHP_INI_SCAN_DIR="+folders+q.path("php"), "GIT_PF_PHP="+filepath.ToSlash(q.path("phpunit.php")))
}
