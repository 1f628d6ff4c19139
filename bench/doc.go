// Package bench measures whole git pf processes against git's own, run in turn
// so that both meet the same load. Run it with: go test ./bench -bench .
package bench
