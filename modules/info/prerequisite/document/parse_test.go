package document

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

const header = "apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: shop, version: 1.0.0}\n"

var full = Document{
	APIVersion: "colonel-byte.dev/v1alpha1", Kind: Kind,
	Metadata: Metadata{Package: "shop", Version: "1.40", Description: "Every key of the format, café included."},
	Requires: Requires{
		Kubernetes: &Kubernetes{Version: "1.30"},
		ArgoCD:     &Engine{Version: ">=2.10 <4"},
		Controllers: []Controller{
			{Name: "argocd-application-controller", Kind: StatefulSet},
			{Name: "webhook", Namespace: "certs", MinAvailable: 2, Version: "^1.14"},
		},
		CRDs:     []string{"applications.argoproj.io"},
		Storage:  Storage{DefaultClass: true, Classes: []string{"fast"}, AccessModes: []string{"ReadWriteMany"}},
		Packages: []Package{{Names: []string{"init", "init-slim"}}, {ID: "disks", Name: "local", Version: ">=0.4"}, {ID: "disks", Name: "replicated"}},
	},
	Provides: Provides{
		Priority: -1, Capabilities: []Capability{{Name: "shop-api", Version: "2"}},
		CRDs: []string{"orders.shop.example"}, Namespaces: []string{"shop"},
	},
}

func fullText(tb testing.TB) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/full.yaml")
	assert.NilError(tb, err)
	return string(text)
}

func TestParseReadsADocumentHoweverItWasSaved(t *testing.T) {
	text := fullText(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	assert.NilError(t, err)
	asJSON, err := json.MarshalIndent(full, "", "\t")
	assert.NilError(t, err)
	for name, saved := range map[string]string{
		"clean":    text,
		"BOM":      "\ufeff" + text,
		"CRLF":     strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":   wide,
		"markers":  "# yaml-language-server: $schema=x\n---\n" + text + "...\n",
		"trailer":  text + "---\n",
		"comments": strings.ReplaceAll(text, "\n", "  # note\n"),
		"JSON":     string(asJSON),
		"yes":      strings.Replace(text, "true", "yes", 1),
		"anchors":  strings.NewReplacer("{id: disks, name: local", "{<<: &d {id: disks, name: x}, name: local", "{id: disks, name: rep", "{<<: [*d], name: rep").Replace(text),
	} {
		t.Run(name, func(t *testing.T) {
			parsed, err := Parse([]byte(saved))
			assert.NilError(t, err)
			assert.DeepEqual(t, *parsed, full)
		})
	}
}

func TestParseNamesEachFault(t *testing.T) {
	for requires, want := range map[string]string{
		`{kubernets: {version: "1"}}`:                      "requires.kubernets (line 4): is not a key here; did you mean kubernetes?",
		`{kubernetes: {version: newest}}`:                  `requires.kubernetes.version (line 4): "newest" is not a version range`,
		`{kubernetes: {}}`:                                 "requires.kubernetes.version (line 4): is required",
		`{fluxcd: {version: }}`:                            "requires.fluxcd.version (line 4): must not be empty",
		`{fluxcd: {}, argocd: }`:                           "requires (line 4): has both fluxcd and argocd",
		`{controllers: [{name: a}, {name: b, kind: Pod}]}`: `requires.controllers[1].kind (line 4): is "Pod", and must be Deployment or StatefulSet`,
		`{controllers: [{name: a, minAvailable: 0}]}`:      "minAvailable (line 4): must be 1 or more",
		`{controllers: [{name: a, minAvailable: 1.5}]}`:    "must be a whole number",
		`{controllers: [source-controller]}`:               "requires.controllers[0] (line 4): must be a mapping",
		`{crds: a.example}`:                                "requires.crds (line 4): must be a list",
		`{crds: [a], crds: [b]}`:                           "requires.crds (line 4): is there twice",
		`{storage: {defaultClass: "true"}}`:                "must be true or false",
		`{packages: [{version: "1"}]}`:                     "requires.packages[0] (line 4): needs name or names",
		`{packages: [{name: a, names: [b]}]}`:              "has both name and names",
		`{packages: [{names: []}]}`:                        "names (line 4): must not be empty",
		`{a: 1, b: 2}`:                                     "2 faults:",
		"\n  kubernetes:\n    version: >=1.30":             "put a range in quotes",
		"\n  kubernetes:\n    version: >1":                 "put a range in quotes",
		"\n  kubernetes:\n    version: != 1.30.0":          "put a range in quotes",
		"\n  kubernetes:\n    version: *":                  "put a range in quotes",
		"{}\n---\nrequires: {}":                            "second YAML document",
		`{fluxcd: {controllers: [{name: a}]}}`:             "requires:\n      fluxcd:\n        version: \">=2.0.0\"\n      controllers:",
		`{fluxcd: {crds: [a]}}`:                            "requires.fluxcd.crds (line 4): belongs to an older shape",
		`{gitops: {engine: argocd, version: ">=2.9"}}`:     "requires:\n      argocd:\n        version: \">=2.9\"\n      controllers:",
	} {
		_, err := Parse([]byte(header + "requires: " + requires + "\n"))
		assert.Check(t, err != nil && strings.Contains(err.Error(), want), "%s gave: %v", requires, err)
	}
	_, err := Parse([]byte("# nothing\n"))
	assert.ErrorContains(t, err, "it is empty")
}

func TestInlineRefusesAVersionThatAnsibleReadAsANumber(t *testing.T) {
	inline := func(version string) (Inline, error) {
		value, err := params.Object([]byte(`{"apiVersion": "colonel-byte.dev/v1alpha1", "kind": "PackagePrerequisites",
			"metadata": {"package": "a", "version": 1}, "requires": {"kubernetes": {"version": ` + version + `}}}`))
		assert.NilError(t, err)
		var parameter Inline
		err = parameter.UnmarshalParam(value)
		return parameter, err
	}
	_, err := inline("1.3")
	assert.Error(t, err, "requires.kubernetes.version: is the number 1.3, which may have lost a trailing zero on its way here; put it in quotes")
	quoted, err := inline(`"1.30"`)
	assert.NilError(t, err)
	assert.Equal(t, string(quoted.Requires.Kubernetes.Version), "1.30")
}

// Whatever parses must survive the trip through Ansible as a result, and back as a parameter.
func FuzzParse(f *testing.F) {
	f.Add([]byte(fullText(f)))
	f.Add([]byte(header + "requires:\n  fluxcd:\n  controllers: [&a {name: a}, *a, {<<: *a}]\n"))
	f.Add([]byte(header + "requires: &a {<<: *a, gitops: [x]}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		parsed, err := Parse(text)
		if err != nil {
			assert.Assert(t, parsed == nil && err.Error() != "")
			return
		}
		asJSON, err := json.Marshal(parsed)
		assert.NilError(t, err)
		value, err := params.Object(asJSON)
		assert.NilError(t, err)
		var again Inline
		assert.NilError(t, again.UnmarshalParam(value))
		assert.DeepEqual(t, again.Document, parsed)
	})
}
