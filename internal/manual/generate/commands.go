package main

import (
	"fmt"
	"strings"

	"gitpf/internal/manual"
)

func commandsPage(program *manual.Page) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- %s -->\n\n# Commands\n\n%s\n\n| Group | Commands |\n|---|---|\n", notice, strings.Join(program.Description, "\n\n"))
	for _, group := range program.Groups() {
		var links []string
		for _, command := range group {
			links = append(links, fmt.Sprintf("[%s](#%s)", command.Word(), dashed(command)))
		}
		fmt.Fprintf(&out, "| %s | %s |\n", group[0].Group, strings.Join(links, ", "))
	}
	for _, group := range program.Groups() {
		fmt.Fprintf(&out, "\n## %s\n", group[0].Group)
		for _, command := range group {
			commandEntry(&out, command, "###")
		}
	}
	return fromReference(out.String())
}

func commandEntry(out *strings.Builder, page *manual.Page, level string) {
	fmt.Fprintf(out, "\n%s %s\n\n`%s`: %s.\n", level, page.Name, strings.Join(page.Usage, "`, `"), page.Summary)
	for _, paragraph := range page.Description {
		fmt.Fprintf(out, "\n%s\n", paragraph)
	}
	if len(page.Flags) > 0 {
		out.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	cell := strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)
	for _, flag := range page.Flags {
		fmt.Fprintf(out, "| `%s` | %s |\n", flag.Synopsis(), cell.Replace(flag.Summary))
	}
	if examples := ownExamples(page); len(examples) > 0 {
		fmt.Fprintf(out, "\n```sh\n%s\n```\n", strings.Join(examples, "\n"))
	}
	for _, sub := range page.Commands {
		commandEntry(out, sub, level+"#")
	}
}
