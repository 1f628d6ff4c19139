package syntax

/*
#include <stdint.h>
#include <stdlib.h>

// The layout of a grammar in version 14 of tree-sitter's ABI.
typedef struct {
	uint32_t counts[9];
	uint16_t longest_alias_sequence;
	const void *tables[15];
	uint16_t keyword_token;
	struct { const void *states, *symbols; void *(*create)(void); const void *others[4]; } scanner;
	const void *primary_states;
} Grammar;

static void *create_scanner(void) { return calloc(1, sizeof(uint32_t)); }

static void *with_sound_scanner(const void *grammar) {
	static Grammar mended;
	mended = *(const Grammar *)grammar;
	mended.scanner.create = create_scanner;
	return &mended;
}
*/
import "C" //nolint:gocritic // cgo needs its own import.

import (
	"unsafe" //nolint:gocritic // cgo needs its own import.

	grammar "github.com/smacker/go-tree-sitter/swift"
)

// swiftGrammar mends a scanner that allocates no bytes for its one counter, and then writes to it.
func swiftGrammar() unsafe.Pointer { return C.with_sound_scanner(bundled(grammar.GetLanguage)()) }
