package setup

import (
	"fmt"

	"gitpf/internal/checkout"
	"gitpf/internal/project"
)

// examineCache shows what the private checkouts take of the disk. With fix it prunes them.
func examineCache(p *project.Project, fix bool) ([]Check, error) {
	usage, err := checkout.Measure(p.Repo, fix)
	if err != nil {
		return []Check{failedCheck("cache", err)}, nil
	}
	detail := fmt.Sprintf("%d MB of %d GB in %s; checkouts: %d", usage.Bytes>>20, checkout.Limit>>30, usage.Dir, usage.Checkouts)
	return []Check{{Name: "cache", OK: true, Detail: detail}}, nil
}
