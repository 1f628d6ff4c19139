package commitlint

import (
	"os"
	"path/filepath"
	"testing"
)

func TestInSubjectCase(t *testing.T) {
	const conventional = `[2, "never", ["sentence-case", "start-case", "pascal-case", "upper-case"]]`
	for _, c := range []struct{ rule, text, want string }{
		{conventional, "retry S3 uploads", "retry S3 uploads"},
		{conventional, "API keys for S3", "api keys for S3"},
		{`[2, "always", "lower-case"]`, "retry S3 uploads", "retry s3 uploads"},
		{`[2, "always", ["sentence-case"]]`, "retry S3 uploads", "Retry S3 uploads"},
		{`[2, "always", "start-case"]`, "retry failed uploads", "Retry Failed Uploads"},
		{`[2, "always", "kebab-case"]`, "retry failed uploads", "retry-failed-uploads"},
		{`[2, "never", "lower-case"]`, "retry uploads", "Retry uploads"},
		{`[1, "always", "upper-case"]`, "retry uploads", "retry uploads"},
		{`[2, "always", "lower-case"]`, "2 GB uploads", "2 GB uploads"},
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, ".commitlintrc.json"), []byte(`{"rules": {"subject-case": `+c.rule+`}}`), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := InSubjectCase(root, c.text); got != c.want {
			t.Errorf("%s: %q became %q", c.rule, c.text, got)
		}
	}
}
