package forge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"gitpf/internal/testkit"
)

// description is GitHub's published OpenAPI description. Its parts are named by JSON pointers.
type description struct {
	root     any
	mutex    sync.Mutex
	compiler *jsonschema.Compiler
}

var readDescription = sync.OnceValues(func() (*description, error) {
	data, err := os.ReadFile(os.Getenv("GITHUB_OPENAPI"))
	if err != nil {
		return nil, err
	}
	d := &description{compiler: jsonschema.NewCompiler()}
	if err := json.Unmarshal(data, &d.root); err != nil {
		return nil, err
	}
	spellOutNullable(d.root)
	d.compiler.DefaultDraft(jsonschema.Draft7)
	return d, d.compiler.AddResource("urn:github", d.root)
})

func gitHubDescription(t *testing.T) *description {
	if os.Getenv("GITHUB_OPENAPI") == "" {
		testkit.Missing(t, "@octokit/openapi (GITHUB_OPENAPI names its api.github.com.json)")
	}
	d, err := readDescription()
	testkit.NoError(t, err)
	return d
}

// spellOutNullable turns OpenAPI 3.0's one keyword of its own into JSON Schema.
func spellOutNullable(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			spellOutNullable(child)
		}
	case object:
		for _, child := range node {
			spellOutNullable(child)
		}
		if kind, typed := node["type"].(string); typed && node["nullable"] == true {
			node["type"] = []any{kind, "null"}
			if words, listed := node["enum"].([]any); listed && !slices.Contains(words, nil) {
				node["enum"] = append(words, nil)
			}
		}
	}
}

// at returns a part, and its pointer once references are followed.
func (d *description) at(pointer string) (object, string) {
	node := d.root
	for _, key := range strings.Split(pointer, "/")[1:] {
		if items, isList := node.([]any); isList {
			i, _ := strconv.Atoi(key)
			node = items[i]
		} else {
			members, _ := node.(object)
			node = members[strings.ReplaceAll(key, "~1", "/")]
		}
	}
	part, _ := node.(object)
	if ref := text(part, "$ref"); ref != "" {
		return d.at(ref[1:])
	}
	return part, pointer
}

func (d *description) validate(pointer string, value any) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	schema, err := d.compiler.Compile("urn:github#" + (&url.URL{Fragment: pointer}).EscapedFragment())
	if err != nil {
		return err
	}
	data, _ := json.Marshal(value)
	plain, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	return schema.Validate(plain)
}

func operation(pattern string) string {
	method, path, _ := strings.Cut(pattern, " ")
	return "/paths/" + strings.ReplaceAll(path, "/", "~1") + "/" + strings.ToLower(method)
}

const jsonSchema = "/content/application~1json/schema"

func (d *description) checkRequest(pattern string, query url.Values, body object) error {
	op, pointer := d.at(operation(pattern))
	if op == nil {
		return fmt.Errorf("there is no %s", pattern)
	}
	schemas := map[string]string{}
	for i := range op["parameters"].([]any) {
		if parameter, at := d.at(fmt.Sprint(pointer, "/parameters/", i)); parameter["in"] == "query" {
			schemas[text(parameter, "name")] = at + "/schema"
		}
	}
	for name := range query {
		if schemas[name] == "" {
			return fmt.Errorf("there is no parameter %s", name)
		}
		var value any = query.Get(name)
		if schema, _ := d.at(schemas[name]); schema["type"] == "integer" {
			value = json.RawMessage(query.Get(name))
		}
		if err := d.validate(schemas[name], value); err != nil {
			return err
		}
	}
	if strings.HasPrefix(pattern, http.MethodGet) {
		return nil
	}
	if _, err := d.complete(pointer+"/requestBody"+jsonSchema, body); err != nil {
		return err
	}
	return d.validate(pointer+"/requestBody"+jsonSchema, body)
}

// fullReply adds to a reply the required fields that the test does not care about, and checks it.
func (d *description) fullReply(pattern string, status int, reply any) (any, error) {
	pointer := fmt.Sprint(operation(pattern), "/responses/", status, jsonSchema)
	full, err := d.complete(pointer, reply)
	if err != nil {
		return nil, err
	}
	return full, d.validate(pointer, full)
}

// complete also refuses a field that the description does not have, which JSON Schema would let pass.
func (d *description) complete(pointer string, value any) (_ any, err error) {
	schema, pointer := d.at(pointer)
	if schema == nil {
		return nil, fmt.Errorf("there is no %s", pointer)
	} else if schema["anyOf"] != nil {
		return d.complete(pointer+"/anyOf/0", value)
	}
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = d.complete(pointer+"/items", value[i])
		}
		return items, err
	case object:
		full := object{}
		required, _ := schema["required"].([]any)
		for _, name := range required {
			full[name.(string)] = d.filler(pointer + "/properties/" + name.(string))
		}
		for name, member := range value {
			if full[name], err = d.complete(pointer+"/properties/"+name, member); err != nil {
				return nil, err
			}
		}
		return full, nil
	}
	return value, nil
}

func (d *description) filler(pointer string) any {
	schema, _ := d.at(pointer)
	words, _ := schema["enum"].([]any)
	switch {
	case schema["nullable"] == true:
		return nil
	case len(words) > 0:
		return words[0]
	case schema["format"] == "date-time":
		return "2026-01-01T00:00:00Z"
	case schema["type"] == "object":
		full, _ := d.complete(pointer, object{})
		return full
	}
	return object{"string": "https://example.com/", "integer": 0, "number": 0, "boolean": false, "array": []any{}}[text(schema, "type")]
}

func TestTheDescriptionRefusesWhatItDoesNotHave(t *testing.T) {
	t.Parallel()
	d := gitHubDescription(t)
	const pulls = " /repos/{owner}/{repo}/pulls"
	reply := func(pull object) error {
		_, err := d.fullReply("GET"+pulls, http.StatusOK, []any{pull})
		return err
	}
	testkit.NoError(t, reply(object{"number": 1}))
	testkit.NoError(t, d.checkRequest("POST"+pulls, nil, object{"head": "a", "base": "b"}))
	for what, err := range map[string]error{
		"a method":           d.checkRequest("DELETE"+pulls, nil, nil),
		"a parameter":        d.checkRequest("GET"+pulls, url.Values{"limit": {"1"}}, nil),
		"a parameter's word": d.checkRequest("GET"+pulls, url.Values{"state": {"opened"}}, nil),
		"a missing field":    d.checkRequest("POST"+pulls, nil, object{"head": "a"}),
		"a request's field":  d.checkRequest("POST"+pulls, nil, object{"head": "a", "base": "b", "description": ""}),
		"a reply's field":    reply(object{"merged": true}),
		"a reply's type":     reply(object{"number": "1"}),
	} {
		if err == nil {
			t.Errorf("%s passed", what)
		}
	}
}
