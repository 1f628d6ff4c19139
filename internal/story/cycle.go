package story

import "slices"

// Cycle returns a shortest chain of dependencies that leads from an id back to
// it, as in a, b, a. It returns nil if there is none.
func Cycle(dependsOn func(id string) []string, from string) []string {
	neededBy := map[string]string{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range dependsOn(queue[0]) {
			if next == from {
				cycle := []string{from}
				for id := queue[0]; id != from; id = neededBy[id] {
					cycle = append(cycle, id)
				}
				slices.Reverse(cycle[1:])
				return append(cycle, from)
			}
			if _, seen := neededBy[next]; !seen {
				neededBy[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return nil
}
