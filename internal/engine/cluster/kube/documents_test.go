package kube

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func TestAManifestIsSplitWhereTheYAMLLibrarySplitsIt(t *testing.T) {
	separators := []string{"---\n", "--- \n", "--- # note\n", "---\r\n", "---\n---\n", "...\n---\n", "--- "}
	bodies := []string{"{a: 1}\n", "{a: '\n --- b'}\n", "{a: b --- c}\n# ---\n", "\n---a: 1\n", "\na: |\n  ---\n  b\n"}
	objectsOf := func(text string) (objects []map[string]any) {
		assert.NilError(t, textfile.Objects([]byte(text), func(object map[string]any) error {
			objects = append(objects, object)
			return nil
		}), "%q", text)
		return objects
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		manifest := bodies[random.IntN(len(bodies))]
		for range random.IntN(4) {
			manifest += separators[random.IntN(len(separators))] + bodies[random.IntN(len(bodies))]
		}
		documents := splitDocuments(manifest)
		assert.Equal(t, strings.Join(documents, ""), manifest)
		var found []map[string]any
		for _, document := range documents {
			objects := objectsOf(document)
			assert.Assert(t, len(objects) <= 1, "%q", document)
			found = append(found, objects...)
		}
		assert.DeepEqual(t, found, objectsOf(manifest))
	}
}
