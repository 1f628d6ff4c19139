package review

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel hands each item to do, on all cores. A panic goes on in the caller, where it can be recovered.
func InParallel[T any](items []T, do func(T)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	failures := make([]any, min(len(items), runtime.GOMAXPROCS(0)))
	for worker := range failures {
		workers.Go(func() {
			defer func() { failures[worker] = recover() }()
			for at := next.Add(1); at <= int64(len(items)); at = next.Add(1) {
				do(items[at-1])
			}
		})
	}
	workers.Wait()
	for _, failure := range failures {
		if failure != nil {
			panic(failure)
		}
	}
}
