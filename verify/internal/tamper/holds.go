package tamper

import "gitpf/verify/internal/syntax"

// HoldsTests reports whether a file declares a test or a group of tests.
func HoldsTests(file *syntax.File) bool { return len(units(file)) > 0 }
