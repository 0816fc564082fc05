package document

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func publishedSchema(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs("../../../../schema/package-prerequisites.schema.json")
	assert.NilError(t, err)
	return path
}

// Run it with -update to regenerate the schema.
func TestPublishedSchemaIsCurrent(t *testing.T) {
	schema, err := Schema()
	assert.NilError(t, err)
	golden.AssertBytes(t, schema, publishedSchema(t))
}

func TestSchemaAndParserAgreeOnEveryMutation(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(publishedSchema(t))
	assert.NilError(t, err)
	original, err := textfile.Mapping([]byte(fullText(t)))
	assert.NilError(t, err)
	outcomes := map[bool]int{}
	for _, mutant := range mutations(original) {
		text, err := json.Marshal(mutant)
		assert.NilError(t, err)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		assert.NilError(t, err)
		_, parseErr := Parse(text)
		if parseErr != nil && strings.Contains(parseErr.Error(), "is not a version range") {
			continue
		}
		schemaErr := schema.Validate(instance)
		assert.Check(t, (parseErr == nil) == (schemaErr == nil), "%s\nparser: %v\nschema: %v", text, parseErr, schemaErr)
		outcomes[parseErr == nil]++
	}
	assert.Assert(t, outcomes[true] > 50 && outcomes[false] > 500, outcomes)
}

// mutations returns every value that differs from the given one by one replacement, deletion or added key.
func mutations(value any) []any {
	mutants := []any{nil, true, "", " ", "yes", "1.2", 0, 2, -1, 1.5, []any{}, []any{"a"}, map[string]any{}}
	switch typed := value.(type) {
	case []any:
		for i, item := range typed {
			for _, replacement := range mutations(item) {
				mutants = append(mutants, slices.Replace(slices.Clone(typed), i, i+1, replacement))
			}
		}
	case map[string]any:
		with := func(key string, item any) map[string]any {
			changed := maps.Clone(typed)
			changed[key] = item
			return changed
		}
		mutants = append(mutants, with("fluxcd", map[string]any{}), with("fluxcd", nil), with("gitops", map[string]any{}),
			with("controllers", []any{}), with("name", "a"), with("names", []any{"a"}))
		for key, item := range typed {
			without := maps.Clone(typed)
			delete(without, key)
			mutants = append(mutants, without)
			for _, replacement := range mutations(item) {
				mutants = append(mutants, with(key, replacement))
			}
		}
	}
	return mutants
}
