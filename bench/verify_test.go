//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// source is a file of about 300 lines. Edited, it has one changed function and one new one.
func source(file int, edited bool) (name, text string) {
	templates := [][3]string{
		{"go", "package shop\n\n", "func total%[1]d(items []Item, rate int) (int, error) {\n\tsum := 0\n\tfor _, item := range items {\n\t\tif item.Price < 0 {\n\t\t\treturn 0, errNegative\n\t\t}\n\t\tsum += item.Price * rate / %[2]d\n\t}\n\treturn sum, nil\n}\n\n"},
		{"ts", "", "export function total%[1]d(items: Item[], rate: number): number {\n  let sum = 0\n  for (const item of items) {\n    if (item.price < 0) {\n      throw new RangeError('negative')\n    }\n    sum += (item.price * rate) / %[2]d\n  }\n  return sum\n}\n\n"},
		{"py", "", "def total%[1]d(items, rate):\n    \"\"\"Add the prices up.\"\"\"\n    result = 0\n    for item in items:\n        if item.price < 0:\n            raise ValueError(\"negative\")\n        result += item.price * rate / %[2]d\n    return result\n\n\n"},
	}
	template := templates[file%len(templates)]
	var body strings.Builder
	const functions = 28
	for i := range functions + 1 {
		divisor := 100
		if edited && i == functions/2 {
			divisor = 1000
		}
		if edited || i < functions {
			fmt.Fprintf(&body, template[2], file*100+i, divisor)
		}
	}
	return fmt.Sprintf("src/part%d/file%d.%s", file/50, file, template[0]), template[1] + body.String()
}

func BenchmarkVerify(b *testing.B) {
	for _, files := range []int{5, 50, 500, 5000} {
		b.Run(fmt.Sprintf("%d-files", files), func(b *testing.B) {
			p := newProject(b)
			for _, edited := range []bool{false, true} {
				for file := range files {
					p.write(source(file, edited))
				}
				p.run("git", "add", ".")
				p.run("git", "-c", "gc.auto=0", "commit", "-q", "-m", "change")
			}
			p.compare(b, []string{"git", "diff", "HEAD~1..HEAD"}, "verify", "--range", "HEAD~1..HEAD")
		})
	}
}
