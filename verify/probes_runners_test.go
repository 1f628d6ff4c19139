//go:build runners

package verify_test

import "testing"

func TestRunnersProbesAndKnockOuts(t *testing.T) {
	trySamples(t, "testdata/runners-probes-*.txtar")
}
