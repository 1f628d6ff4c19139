package syntax

/*
// The Go binding crosses into C several times a node, and back into Go for every
// allocation, which costs more than parsing does. So the tree is copied out in one
// call. These declarations repeat tree_sitter/api.h, which the binding links in.
#include <stdbool.h>
#include <stdint.h>
#include <stddef.h>

typedef struct { uint32_t context[4]; const void *id; const void *tree; } Node;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } Cursor;
typedef struct { uint32_t start, end; uint16_t symbol, field, depth; } Flat;

void ts_set_allocator(void *, void *, void *, void *);
Cursor ts_tree_cursor_new(Node);
void ts_tree_cursor_delete(Cursor *);
Node ts_tree_cursor_current_node(const Cursor *);
uint16_t ts_tree_cursor_current_field_id(const Cursor *);
bool ts_tree_cursor_goto_first_child(Cursor *);
bool ts_tree_cursor_goto_next_sibling(Cursor *);
bool ts_tree_cursor_goto_parent(Cursor *);
uint16_t ts_node_symbol(Node);
uint32_t ts_node_start_byte(Node);
uint32_t ts_node_end_byte(Node);

static void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

// flatten lists the nodes in document order. It returns -1 past max_depth.
static int flatten(const void *root, Flat *out, int room, int max_depth) {
	Cursor cursor = ts_tree_cursor_new(*(const Node *)root);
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

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// flatNode has the layout of Flat.
type flatNode struct {
	start, end           uint32
	symbol, field, depth uint16
}

var useLibcAllocator = sync.OnceFunc(func() { C.use_libc_allocator() })

// flatten returns nil for a tree that is deeper than MaxDepth.
func flatten(root *sitter.Node) []flatNode {
	nodes := make([]flatNode, root.DescendantCount())
	count := C.flatten(unsafe.Pointer(root), (*C.Flat)(unsafe.Pointer(&nodes[0])), C.int(len(nodes)), MaxDepth)
	if count < 0 {
		return nil
	}
	return nodes[:count]
}
