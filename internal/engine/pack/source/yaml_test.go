package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"
)

var repeatedText = "text: &text " + strings.Repeat("x", 100_000) + "\nrepeated: [" + strings.Repeat("*text,", 30_000) + "]\n"

func TestMetadataPastALimitIsRefused(t *testing.T) {
	var wide strings.Builder
	for i := range zarfLimits.Keys + 1 {
		fmt.Fprintf(&wide, "k%d: v\n", i)
	}
	const onlyZarfReads = "cmd: |\n  \tx\x1b\n"
	for _, test := range []struct{ name, text, want string }{
		{"zarf.yaml", repeatedText, "limit of 4 MiB"},
		{"zarf.yaml", wide.String(), "limit of 10000 keys"},
		{"zarf.yaml", onlyZarfReads + repeatedText, "limit of 4 MiB"},
		{"zarf.yaml", onlyZarfReads + wide.String(), "limit of 10000 keys"},
		{"values.yaml", repeatedText, "limit of 4 MiB"},
		{"values.schema.json", strings.Repeat("[", 300) + strings.Repeat("]", 300), "limit of 200 levels"},
	} {
		_, err := open(t, save(t, "p.tar", payload(t).sealed(false).with(test.name, test.text).tar(t)), Options{})
		assert.ErrorContains(t, err, test.name+": ")
		assert.ErrorContains(t, err, test.want)
	}
}

func TestTheSignatureComesBeforeParsing(t *testing.T) {
	publisher := newSigner(t)
	forged := publisher.sign(t, payload(t).sealed(true)).with("zarf.yaml", repeatedText)
	_, err := open(t, save(t, "p.tar", forged.tar(t)), Options{PublicKey: publisher.public})
	assert.ErrorContains(t, err, "its signature is not valid")
	_, err = open(t, save(t, "p.tar", forged.without("zarf.bundle.sig").tar(t)), Options{PublicKey: publisher.public})
	assert.ErrorContains(t, err, "it has no signature")
}

func TestWhatZarfWritesAndReadsIsAccepted(t *testing.T) {
	pieces := strings.Split("\n,\n,\n, ,  ,\t,echo,*a,&a,: ,#,- ,|,',\",[,{,?,%,@,`,!,>,:,-,é,\u2028,\x1b,\r", ",")
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "zarf.yaml")
	for range 600 {
		var text string
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		component := v1alpha1.ZarfComponent{Name: "web", Description: text}
		component.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{Cmd: text, Env: []string{text}}}
		written, err := layout.MarshalPackageDefinition(api.NewPackageDefinitionFromV1alpha1(v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{component}}))
		assert.NilError(t, err)
		assert.NilError(t, os.WriteFile(path, written, 0o600))
		if _, err := value.ParseLocalFile(t.Context(), path); err == nil {
			assert.Check(t, checkYAML(map[string][]byte{layout.ZarfYAML: written}), "%q", written)
		}
	}
}
