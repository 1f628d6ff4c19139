package text

import (
	"fmt"
	"strings"
)

// FirstFew names as many items as are to be shown, and counts the rest.
func FirstFew(items []string, shown int) string {
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}
