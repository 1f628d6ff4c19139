package pennyfarthing

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
)

const guided = "it is a stepped or procedural workflow, which no story can walk"

func isGuided(workflow policy.Value) bool {
	kind := strings.ToLower(workflow.Get("type").Text())
	return (kind == "stepped" || kind == "procedural") && !workflow.Get("phases").Given()
}

// policyHome is Home, unless the folder that was given is itself one: it has gates, and a workflow with phases.
func (r *reader) policyHome() string {
	if _, err := fs.Stat(r.fsys, Home); err == nil {
		return Home
	}
	// What cannot be read in a folder that may be another tool's is not worth a word.
	var probe peers.Find
	hasPhases := func(name string) bool {
		file, _ := probe.Load(r.fsys, name)
		root, _ := policy.ReadYAML(file.Data, peers.MaxFile)
		return root.Get("workflow").Get("phases").Given()
	}
	if len(probe.List(r.fsys, "gates", "*.md")) > 0 && slices.ContainsFunc(probe.List(r.fsys, "workflows", "*.y*ml"), hasPhases) {
		return "."
	}
	return Home
}

func (r *reader) readPolicy() {
	home := r.policyHome()
	dirs := []string{path.Join(home, "workflows")}
	if len(r.Originals) > 0 {
		// Early releases kept them here, and other tools still do.
		dirs = append(dirs, ".claude/workflows")
	}
	taken := map[string]string{}
	for _, name := range r.list("*", dirs...) {
		if info, err := fs.Stat(r.fsys, name); err == nil && info.IsDir() {
			for _, inner := range r.list("workflow.y*ml", name) {
				r.readWorkflow(inner, path.Base(name), taken)
			}
		} else if isYAML, _ := path.Match("*.y*ml", strings.ToLower(path.Base(name))); isYAML {
			r.readWorkflow(name, stem(name), taken)
		}
	}
	for _, name := range r.list("*.md", path.Join(home, "gates")) {
		if file, ok := r.keep(name); ok {
			r.Policy = append(r.Policy, peers.File{Path: policy.GatesDir + "/" + strings.ToLower(path.Base(name)), Data: file.Data})
		}
	}
}

// readWorkflow takes a workflow that a story can walk. Taken holds the source of each name and path so far.
func (r *reader) readWorkflow(source, fileName string, taken map[string]string) {
	file, ok := r.keep(source)
	if !ok {
		return
	}
	root, ok := r.parse(file)
	if !ok {
		return
	}
	if isGuided(root.Get("workflow")) {
		r.Leave(source, 0, guided)
		return
	}
	target := policy.WorkflowsDir + "/" + strings.ToLower(fileName) + ".yaml"
	catalog, err := policy.LoadWorkflows([]policy.File{{Path: target, Data: file.Data}})
	if err != nil {
		line, cause := peers.CutPlace(target, err.Error())
		r.Leave(source, line, "%s", cause)
		return
	}
	all := catalog.All()
	at := slices.IndexFunc(all, func(d policy.Definition) bool { return d.Source == target })
	if at < 0 {
		r.Leave(source, 0, guided)
		return
	}
	name := strings.ToLower(all[at].Name)
	for _, key := range []string{name, target} {
		if first, twice := taken[key]; twice {
			r.Leave(source, 0, "workflow %s is also in %s; that one counts", name, first)
			return
		}
	}
	taken[name], taken[target] = source, source
	r.Policy = append(r.Policy, peers.File{Path: target, Data: file.Data})
}
