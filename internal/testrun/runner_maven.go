package testrun

var maven = runner{
	detect: detectors{sure: detectMaven},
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
