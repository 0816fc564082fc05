package textfile_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	kubernetesyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

func object(text []byte) (found map[string]any, err error) {
	err = textfile.Objects(text, func(content map[string]any) error {
		found = content
		return nil
	})
	return found, err
}

func TestObjectsAreReadAsKubernetesReadsThem(t *testing.T) {
	texts := []string{
		"a: 1\na: 2", "on: 1\nn: 2\n0x10: 3\n1.5: 4\n'yes': 5", "a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {z: 0, <<: [*a, *b]}\nd: {<<: *a, x: 3}",
		"a: |+\n  x\n\nb: >-\n  x\n  z\n", "a: {{ b }}", "a: {<<: 1}", "- a", `{"a": [1.0, 1e3, null]}`, "a: &k x\n*k : 1",
	}
	for scalar := range strings.SplitSeq("yes|No|OFF|y|'yes'|yEs|true|~||Null|0644|0o17|089|0x1F|0b11|-0b11|1_000|+1|-0|1.0|1.30|1e3|1e21|.5|1.|1:30|"+
		"2024-01-02|2024-01-02T03:04:05Z|9223372036854775807|9223372036854775808|99999999999999999999|.inf|.nan|=|<<|1.2.3|"+
		"!!str 1|!!str yes|!!int '1'|!!int x|!!float 1|!!bool yes|!!binary aGk=|!own 1|!!null ''", "|") {
		texts = append(texts, "a: "+scalar)
	}
	pieces, random := strings.Fields("0 0 1 7 9 - + . _ : e x o b f inf y no"), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := "a: "
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	for _, text := range texts {
		var want map[string]any
		wantErr := kubernetesyaml.Unmarshal([]byte(text), &want)
		got, err := object([]byte(text))
		if assert.Check(t, (err == nil) == (wantErr == nil), "%q: %v, and for Kubernetes %v", text, err, wantErr) && err == nil {
			assert.DeepEqual(t, map[string]any{text: got}, map[string]any{text: want})
		}
	}
}

func TestWhatMarshalWritesIsReadBack(t *testing.T) {
	pieces := strings.Split("\n|\n| |\t|\r|a|yes|n|1|0x|.|e3|:|#|-|<<|~|'|\"|\\|é|\u2028|\u0085|\ufeff|\x1b|\x7f|---|2024-01-02|_", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := map[string]any{"list": []any{text, map[string]any{text: text}, int64(1) << 60, 1.5, 1e-7, 1e30, nil}, "text": text}
		written, err := textfile.Marshal(want)
		assert.NilError(t, err)
		var theirs map[string]any
		assert.NilError(t, kubernetesyaml.Unmarshal(written, &theirs), "%q", text)
		assert.DeepEqual(t, theirs, want)
		ours, err := object(written)
		assert.NilError(t, err, "%q", text)
		assert.DeepEqual(t, ours, want)
	}
}

func TestMarshalHasTheLayoutOfKubectl(t *testing.T) {
	text, err := textfile.Marshal(map[string]any{"b": []any{map[string]int{"c": 1}}, "a": "x\ny\n"})
	assert.NilError(t, err)
	assert.Equal(t, string(text), "a: |\n  x\n  y\nb:\n- c: 1\n")
}
