package syntax

/*
// The Go binding crosses into C several times a node, which costs more than parsing does. So a text is
// parsed, and its tree copied out, in one call. These declarations repeat tree-sitter's api.h.
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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
void *ts_parser_parse(void *, const void *, Input);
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
// The runtime can be cancelled only between steps, and one step may take minutes. So a parse whose
// work runs out is left by a jump, and its memory is kept in a ring from which it can be freed.
enum { CHUNK = 256, WORK_PER_ALLOCATION = 16, BYTES_PER_WORK = 16, TOO_DEEP = -1, TOO_MUCH_WORK = -2 };
typedef struct Block { struct Block *previous, *next; } Block;

// Nodes are many and small, so they are cut from slabs, and go with those. A thread keeps its first slab.
// Before each piece stands its size. A piece that is freed waits in the list of its size.
enum { GRAIN = 16, SIZES = 32, SMALL = GRAIN * (SIZES - 1), SLAB = 1 << 20 };
typedef struct { size_t size; void *next; } Piece;
static _Thread_local struct { int64_t work; Block ring; jmp_buf out; char *first, *next, *end; Piece *freed[SIZES]; } meter;

static void spend(size_t work) {
	if ((meter.work -= (int64_t)work) < 0) longjmp(meter.out, 1);
}

static void *new_block(Block *old, size_t size) {
	Block *block = realloc(old, sizeof(Block) + size);
	if (block == NULL) abort();
	*block = (Block){&meter.ring, meter.ring.next};
	block->previous->next = block->next->previous = block;
	return block + 1;
}

static Block *unlink_block(void *memory) {
	Block *block = (Block *)memory - 1;
	block->previous->next = block->next;
	block->next->previous = block->previous;
	return block;
}

static void begin_metering(int64_t work) {
	if (meter.first == NULL && (meter.first = malloc(SLAB)) == NULL) abort();
	meter.work = work;
	meter.ring = (Block){&meter.ring, &meter.ring};
	meter.next = meter.first;
	meter.end = meter.first + SLAB;
	memset(meter.freed, 0, sizeof meter.freed);
}

static void free_all(void) {
	while (meter.ring.next != &meter.ring) free(unlink_block(meter.ring.next + 1));
}

static void *take(size_t size) {
	size = (size + GRAIN - 1) / GRAIN * GRAIN;
	Piece *piece;
	if (size > SMALL) {
		piece = new_block(NULL, sizeof(Piece) + size);
	} else if ((piece = meter.freed[size / GRAIN]) != NULL) {
		meter.freed[size / GRAIN] = piece->next;
	} else {
		if ((size_t)(meter.end - meter.next) < sizeof(Piece) + size) meter.end = (meter.next = new_block(NULL, SLAB)) + SLAB;
		piece = (Piece *)meter.next;
		meter.next += sizeof(Piece) + size;
	}
	piece->size = size;
	return piece + 1;
}

static void metered_free(void *memory) {
	if (memory == NULL) return;
	Piece *piece = (Piece *)memory - 1;
	if (piece->size > SMALL) {
		free(unlink_block(piece));
	} else {
		piece->next = meter.freed[piece->size / GRAIN];
		meter.freed[piece->size / GRAIN] = piece;
	}
}

static void *metered_realloc(void *old, size_t size) {
	spend(WORK_PER_ALLOCATION + size / BYTES_PER_WORK);
	if (old == NULL) return take(size);
	Piece *piece = (Piece *)old - 1;
	if (size <= piece->size) return old;
	if (piece->size > SMALL) {
		piece = new_block(unlink_block(piece), sizeof(Piece) + size);
		piece->size = size;
		return piece + 1;
	}
	void *moved = memcpy(take(size), old, piece->size);
	metered_free(old);
	return moved;
}

static void *metered_malloc(size_t size) { return metered_realloc(NULL, size); }
static void *metered_calloc(size_t count, size_t size) { return memset(metered_malloc(count * size), 0, count * size); }
static void meter_allocations(void) { ts_set_allocator(metered_malloc, metered_calloc, metered_realloc, metered_free); }

typedef struct { const char *bytes; uint32_t size; } Text;

// The chunks are small, so that a lexer which goes back has to ask again.
static const char *read_chunk(void *payload, uint32_t offset, Point at, uint32_t *size) {
	const Text *text = payload;
	if (offset >= text->size) { *size = 0; return ""; }
	*size = text->size - offset < CHUNK ? text->size - offset : CHUNK;
	spend(*size);
	return text->bytes + offset;
}

// flatten lists the nodes in document order. It returns TOO_DEEP past max_depth.
static int flatten(Node root, Flat *out, int room, int max_depth) {
	Cursor cursor = ts_tree_cursor_new(root);
	int count = 0, depth = 0;
	while (count < room) {
		if (depth > max_depth) { count = TOO_DEEP; break; }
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

typedef struct { Flat *nodes; int count; } Parsed;

// parse gives nodes that the caller frees. Their count is negative if there is no tree.
static Parsed parse(const void *language, _GoString_ source, int64_t work, int max_depth) {
	begin_metering(work);
	if (setjmp(meter.out)) {
		free_all();
		return (Parsed){NULL, TOO_MUCH_WORK};
	}
	Text text = {_GoStringPtr(source), _GoStringLen(source)};
	void *parser = ts_parser_new();
	if (!ts_parser_set_language(parser, language)) abort();
	void *tree = ts_parser_parse(parser, NULL, (Input){&text, read_chunk, 0});
	if (tree == NULL) longjmp(meter.out, 1);
	meter.work = INT64_MAX;
	Node root = ts_tree_root_node(tree);
	int room = ts_node_descendant_count(root);
	Parsed parsed = {malloc(room * sizeof(Flat)), 0};
	if (parsed.nodes == NULL) abort();
	parsed.count = flatten(root, parsed.nodes, room, max_depth);
	// A grammar's scanner may have memory of its own.
	ts_parser_delete(parser);
	free_all();
	return parsed;
}
*/
import "C" //nolint:gocritic // cgo needs its own import.

import (
	"slices"
	"sync"
	"unsafe" //nolint:gocritic // cgo needs its own import.

	sitter "github.com/smacker/go-tree-sitter"
)

// Some malformed input takes a grammar quadratic time. A limit on work, unlike one on time, is the same on a busy machine.
// Most code takes under 25 a byte.
const (
	workPerFile = 4 << 20
	workPerByte = 200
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
	parsed := C.parse(grammar, text, C.int64_t(work), MaxDepth)
	defer C.free(unsafe.Pointer(parsed.nodes))
	switch parsed.count {
	case C.TOO_MUCH_WORK:
		return nil, "it takes too much work to parse"
	case C.TOO_DEEP:
		return nil, "it is nested too deeply"
	}
	return slices.Clone(unsafe.Slice((*flatNode)(unsafe.Pointer(parsed.nodes)), parsed.count)), ""
}

func workFor(text string) int64 { return workPerFile + workPerByte*int64(len(text)) }

func fieldCount(grammar unsafe.Pointer) int { return int(C.ts_language_field_count(grammar)) }

// bundled gives a grammar that comes with the runtime in the form that the others have.
// A sitter.Language is that pointer alone, and has no method that returns it.
func bundled(get func() *sitter.Language) func() unsafe.Pointer {
	return func() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(get())) }
}
