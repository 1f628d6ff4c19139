package policy

import (
	"io/fs"
	"path"
	"strings"
)

// PlansDir is the one folder of .pf that is no policy, and where plans go by default.
const PlansDir = ".pf/plans"

// Plan says where the folders of git pf plan new go.
type Plan struct{ Dir string }

func readPlan(f field) Plan {
	written := f.get("dir")
	dir := path.Clean(written.orDefault().asText())
	top, _, _ := strings.Cut(strings.ToLower(dir), "/")
	if !fs.ValidPath(dir) || dir != oneLine(dir) || strings.ContainsAny(dir, `\:*?[{`) || top == ".git" || top == ".pf" && !strings.HasPrefix(dir+"/", PlansDir+"/") {
		written.fail("name a folder of the repository that is neither git's nor the policy's, such as .pi/plans", "cannot be %q", written.text)
	}
	return Plan{Dir: dir}
}
