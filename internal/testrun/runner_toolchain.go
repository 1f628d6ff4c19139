package testrun

// toolchain is the shell and the compilers, which may speak under any runner.
var toolchain = runner{says: []message{
	{missing, "sh: ", `^\S*\b(?:ba|da|z|a)?sh: (?:line )?(?:\d+: )?.+: (?:not found|command not found|Permission denied)$`},
	{unbuilt, " error TS", `^(.+?\.[cm]?tsx?)(?:\(\d+,\d+\):|:\d+:\d+ -) error TS\d+`},
	{unbuilt, " error: ", `^(?:(\S+\.(?:c|cc|cpp|h|hpp)):\d+:\d+: (?:fatal )?|(\S+\.java):\d+: )error: `},
}}
