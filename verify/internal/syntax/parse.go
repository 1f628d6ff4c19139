package syntax

/*
// The Go binding crosses into C several times a node, which costs more than parsing does. So a text is
// parsed in one call, and its tree copied out in another. These declarations repeat tree-sitter's api.h.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint32_t row, column; } Point;
typedef struct { void *payload; const char *(*read)(void *, uint32_t, Point, uint32_t *); int encoding; } Input;
typedef struct { uint32_t context[4]; const void *id; const void *tree; } Node;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } Cursor;
typedef struct { uint32_t start, end; uint16_t symbol, field, depth; } Flat;

void ts_set_allocator(void *, void *, void *, void *);
uint32_t ts_language_field_count(const void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_cancellation_flag(void *, const size_t *);
void *ts_parser_parse(void *, const void *, Input);
void ts_tree_delete(void *);
Node ts_tree_root_node(const void *);
Cursor ts_tree_cursor_new(Node);
void ts_tree_cursor_delete(Cursor *);
Node ts_tree_cursor_current_node(const Cursor *);
uint16_t ts_tree_cursor_current_field_id(const Cursor *);
bool ts_tree_cursor_goto_first_child(Cursor *);
bool ts_tree_cursor_goto_next_sibling(Cursor *);
bool ts_tree_cursor_goto_parent(Cursor *);
uint16_t ts_node_symbol(Node);
uint32_t ts_node_descendant_count(Node);
uint32_t ts_node_start_byte(Node);
uint32_t ts_node_end_byte(Node);

// Work is counted in bytes that the lexer reads, and in allocations at about what they cost beside that.
enum { CHUNK = 256, WORK_PER_ALLOCATION = 16, BYTES_PER_WORK = 16 };
static _Thread_local int64_t work_left;
static _Thread_local size_t exhausted;

static void spend(size_t work) {
	if ((work_left -= (int64_t)work) < 0) exhausted = 1;
}

static void *metered(void *memory, size_t size) {
	if (memory == NULL && size > 0) abort();
	spend(WORK_PER_ALLOCATION + size / BYTES_PER_WORK);
	return memory;
}

static void *metered_malloc(size_t size) { return metered(malloc(size), size); }
static void *metered_calloc(size_t count, size_t size) { return metered(calloc(count, size), count * size); }
static void *metered_realloc(void *old, size_t size) { return metered(realloc(old, size), size); }
static void meter_allocations(void) { ts_set_allocator(metered_malloc, metered_calloc, metered_realloc, NULL); }

typedef struct { const char *bytes; uint32_t size; } Text;

// The chunks are small, so that a lexer which goes back has to ask again.
static const char *read_chunk(void *payload, uint32_t offset, Point at, uint32_t *size) {
	const Text *text = payload;
	if (exhausted || offset >= text->size) { *size = 0; return ""; }
	*size = text->size - offset < CHUNK ? text->size - offset : CHUNK;
	spend(*size);
	return text->bytes + offset;
}

// parse returns NULL if the work runs out.
static void *parse(const void *language, _GoString_ source, int64_t work) {
	Text text = {_GoStringPtr(source), _GoStringLen(source)};
	work_left = work, exhausted = 0;
	void *parser = ts_parser_new();
	ts_parser_set_language(parser, language);
	ts_parser_set_cancellation_flag(parser, &exhausted);
	void *tree = ts_parser_parse(parser, NULL, (Input){&text, read_chunk, 0});
	if (exhausted) { ts_tree_delete(tree); tree = NULL; }
	ts_parser_delete(parser);
	return tree;
}

// flatten lists the nodes in document order. It returns -1 past max_depth.
static int flatten(Node root, Flat *out, int room, int max_depth) {
	Cursor cursor = ts_tree_cursor_new(root);
	int count = 0, depth = 0;
	while (count < room) {
		if (depth > max_depth) { count = -1; break; }
		Node node = ts_tree_cursor_current_node(&cursor);
		out[count++] = (Flat){
			ts_node_start_byte(node), ts_node_end_byte(node), ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor), depth,
		};
		if (ts_tree_cursor_goto_first_child(&cursor)) { depth++; continue; }
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) { ts_tree_cursor_goto_parent(&cursor); depth--; }
		if (depth == 0) break;
	}
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C" //nolint:gocritic // cgo needs its own import.

import (
	"sync"
	"unsafe" //nolint:gocritic // cgo needs its own import.

	sitter "github.com/smacker/go-tree-sitter"
)

// Some malformed input takes a grammar quadratic time. A limit on work, unlike one on time, is the same on a busy machine.
const (
	workPerFile = 4 << 20
	workPerByte = 400
)

// flatNode has the layout of Flat.
type flatNode struct {
	start, end           uint32
	symbol, field, depth uint16
}

var meterAllocations = sync.OnceFunc(func() { C.meter_allocations() })

// parse lists the nodes of a text's tree, or says why it has none.
func parse(grammar unsafe.Pointer, text string, work int64) (nodes []flatNode, problem string) {
	meterAllocations()
	tree := C.parse(grammar, text, C.int64_t(work))
	if tree == nil {
		return nil, "it takes too much work to parse"
	}
	defer C.ts_tree_delete(tree)
	root := C.ts_tree_root_node(tree)
	nodes = make([]flatNode, C.ts_node_descendant_count(root))
	count := C.flatten(root, (*C.Flat)(unsafe.Pointer(&nodes[0])), C.int(len(nodes)), MaxDepth)
	if count < 0 {
		return nil, "it is nested too deeply"
	}
	return nodes[:count], ""
}

func workFor(text string) int64 { return workPerFile + workPerByte*int64(len(text)) }

func fieldCount(grammar unsafe.Pointer) int { return int(C.ts_language_field_count(grammar)) }

// bundled gives a grammar that comes with the runtime in the form that the others have.
// A sitter.Language is that pointer alone, and has no method that returns it.
func bundled(get func() *sitter.Language) func() unsafe.Pointer {
	return func() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(get())) }
}
