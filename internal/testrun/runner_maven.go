package testrun

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// maven is not narrowed through make, or to a class that Surefire's defaults do not name.
var maven = runner{
	detect: detectors{sure: detectMaven},
	narrow: narrowMaven,
	says: []message{
		{missing, "[ERROR] ", `^\[ERROR\] .*(?:could not be resolved|Could not resolve dependencies|there is no POM)`},
		{unbuilt, "[ERROR] ", `^\[ERROR\] (?:(.+\.(?:java|kt|scala|groovy)):\s?[\[(]\d+|COMPILATION ERROR)`},
	},
}

func detectMaven(p project) Detection {
	program := "mvn"
	if p.first("mvnw") != "" {
		program = "./mvnw"
	}
	return p.marked(program+" -B test", "**/target/surefire-reports/TEST-*.xml", "pom.xml")
}

const (
	mavenCommand = lazy.Regexp(`(?:^|[\s/;&])mvnw?\s`)
	// surefireClass is Surefire's default choice of classes.
	surefireClass  = lazy.Regexp(`(?:^|/)src/test/(?:java|kotlin)/((?:[\w/]+/)?(?:Test\w*|\w*(?:Test|Tests|TestCase)))\.(?:java|kt)$`)
	surefireChoice = lazy.Regexp(`(?s)-D\s*(?:test|surefire\.(?:in|ex)cludes\w*)=|<(?:test|surefire\.(?:in|ex)cludes\w*)>|surefire.*<(?:includes|excludes|suiteXmlFiles)`)
)

// narrowMaven names the classes with -Dtest. That overrides a project's own choice of tests, so there must be none.
func narrowMaven(q *request) {
	options, _ := q.lookup("MAVEN_OPTS")
	if !mavenCommand.MatchString(q.command) || surefireChoice.MatchString(q.command+options+string(q.project.read(".mvn/maven.config"))) || mayChooseTests(q.root) {
		return
	}
	classes := []string{"NoSuchTestClass"} // an empty list would mean all
	for _, file := range q.only {
		if match := surefireClass.FindStringSubmatch(filepath.ToSlash(file)); match != nil {
			classes = append(classes, match[1])
		} else if slices.Contains([]string{".java", ".kt", ".groovy", ".scala"}, filepath.Ext(file)) {
			return // other classes may inherit its tests
		}
	}
	q.narrowed = slices.ContainsFunc(glob(string(q.project), "**/src/test/**/*.{java,kt}"), func(name string) bool {
		return surefireClass.MatchString(name) && !slices.Contains(q.only, filepath.Join(string(q.project), name))
	})
	if q.narrowed {
		q.add("MAVEN_OPTS", "-Dtest="+strings.Join(classes, ",")+" -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false")
	}
}

// mayChooseTests reports whether a POM configures which classes are tests, or has a parent that is not here to read.
func mayChooseTests(root string) bool {
	known := []string{"", "spring-boot-starter-parent"}
	var parents []string
	for _, name := range glob(root, "**/pom.xml") {
		var pom struct {
			ID     string `xml:"artifactId"`
			Parent string `xml:"parent>artifactId"`
		}
		content := project(root).read(name)
		if xml.Unmarshal(content, &pom) != nil || surefireChoice.MatchString(string(content)) {
			return true
		}
		known, parents = append(known, pom.ID), append(parents, pom.Parent)
	}
	return slices.ContainsFunc(parents, func(parent string) bool { return !slices.Contains(known, parent) })
}
