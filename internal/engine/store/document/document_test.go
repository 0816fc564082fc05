package document

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
)

type heading struct {
	Name string `json:"name"`
}

type part struct {
	heading
	Unknown Unknown `json:"-"`
}

type whole struct {
	Format  int              `json:"format"`
	List    []*part          `json:"list,omitempty"`
	Values  []part           `json:"values,omitempty"`
	ByName  map[string]*part `json:"byName,omitempty"`
	Unknown Unknown          `json:"-"`
}

var sample = Format[whole]{Number: 1, Key: "whole.json.gz", Cure: "delete it"}

func TestUnknownFieldsStayWithTheirObjects(t *testing.T) {
	read, err := sample.Parse([]byte(`{"format": 1, "big": 12345678901234567890, "list": [{"name": "a", "x": [1]}],
		"values": [{"name": "b", "y": null}], "byName": {"c": {"name": "c", "z": {}}, "gone": null}}`), "it")
	assert.NilError(t, err)
	read.List = append([]*part{{}}, read.List...)
	read.Values[0].Name = "renamed"

	data, err := sample.Pack(read)
	assert.NilError(t, err)
	again, err := sample.Open(&corev1.Secret{Data: data})
	assert.NilError(t, err)
	written, err := Marshal(again)
	assert.NilError(t, err)
	assert.Equal(t, string(written), `{"big":12345678901234567890,"byName":{"c":{"name":"c","z":{}}},"format":1,`+
		`"list":[{"name":""},{"name":"a","x":[1]}],"values":[{"name":"renamed","y":null}]}`)
}

func TestWhatCannotBeReadNamesItsCure(t *testing.T) {
	for _, text := range []string{"", "null", "[]", "{", "{}", `{"format": "1"}`, `{"format": 1, "list": 3}`, `{"format": 1, "list": [null]}`} {
		_, err := sample.Parse([]byte(text), "it")
		assert.Error(t, err, "it is damaged; delete it", text)
	}
	_, err := sample.Parse([]byte(`{"format": 2, "list": 3}`), "it")
	assert.ErrorContains(t, err, "it has format 2, and this module reads format 1")
	_, err = sample.Open(&corev1.Secret{Data: map[string][]byte{sample.Key: []byte("not gzip")}})
	assert.ErrorContains(t, err, "is damaged; delete it")
}

func TestADocumentMustFitItsSecret(t *testing.T) {
	plain := Format[heading]{Key: "heading.json"}
	_, err := plain.Pack(&heading{strings.Repeat("x", corev1.MaxSecretSize)})
	assert.ErrorIs(t, err, ErrTooLarge)
}
