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
	trees map[source][]flatNode
	nodes int
}

// flatTree lists the nodes of a text, or says why it has none. The caller must not change the list.
func (l *Language) flatTree(text string) (flat []flatNode, problem string) {
	key := source{l, sha256.Sum256([]byte(text))}
	kept.Lock()
	flat, found := kept.trees[key]
	kept.Unlock()
	if found {
		return flat, ""
	}
	if flat, problem = parse(l.sitter(), text, workFor(text)); problem != "" {
		return nil, problem
	}
	flat = l.dissolve(flat)
	kept.Lock()
	defer kept.Unlock()
	if kept.trees == nil {
		kept.trees = map[source][]flatNode{}
	}
	if kept.nodes+cap(flat) <= maxKeptNodes {
		kept.trees[key], kept.nodes = flat, kept.nodes+cap(flat)
	}
	return flat, ""
}
