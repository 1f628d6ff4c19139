package testrun

import "regexp"

var makefile = runner{
	detect: detectors{sure: detectMake},
	says: []message{
		{missing, ": *** ", `^g?make(?:\[\d+\])?: \*\*\* (?:\[.*\] Error 12[67]$|No rule to make target [^,]*$|No targets specified)`},
		{killed, ": *** ", `^g?make(?:\[\d+\])?: \*\*\* \[.*\] (?:Killed|Terminated|Interrupt|Hangup|Segmentation fault|Error (?:129|130|137|139|143)$)`},
	},
}

func detectMake(p project) Detection {
	name := p.first("GNUmakefile", "makefile", "Makefile")
	for _, target := range []string{"test", "check"} {
		rule := regexp.MustCompile(`(?m)^(?:[\w./-]+ +)*` + target + `(?: +[\w./-]+)* *::?(?:[^:=]|$)`)
		if name != "" && rule.Match(p.read(name)) {
			return Detection{Command: "make " + target, Because: name + " has a " + target + " target"}
		}
	}
	return Detection{}
}
