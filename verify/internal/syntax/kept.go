package syntax

import (
	"crypto/sha256"
	"sync"
)

// maxKeptNodes bounds the kept trees to 16 MB. Texts that come after that are parsed each time.
const maxKeptNodes = 1 << 20

type source struct {
	language *Language
	digest   [sha256.Size]byte
}

// kept spares the parser: a gate reads each changed file for its side, its probes and every rule.
var kept struct {
	sync.Mutex
	trees map[source]func() ([]flatNode, string)
	nodes int
}

// flatTree lists the nodes of a text, or says why it has none. The caller must not change the list.
// Who asks for a text that is being parsed waits for that.
func (l *Language) flatTree(text string) (flat []flatNode, problem string) {
	key := source{l, sha256.Sum256([]byte(text))}
	kept.Lock()
	tree := kept.trees[key]
	if tree == nil {
		tree = sync.OnceValues(func() ([]flatNode, string) { return l.parseAndKeep(key, text) })
		if kept.trees == nil {
			kept.trees = map[source]func() ([]flatNode, string){}
		}
		kept.trees[key] = tree
	}
	kept.Unlock()
	return tree()
}

func (l *Language) parseAndKeep(key source, text string) (flat []flatNode, problem string) {
	if flat, problem = parse(l.sitter(), text, workFor(text)); problem == "" {
		flat = l.dissolve(flat)
	}
	kept.Lock()
	defer kept.Unlock()
	if kept.nodes+cap(flat) <= maxKeptNodes {
		kept.nodes += cap(flat)
	} else {
		delete(kept.trees, key)
	}
	return flat, problem
}
