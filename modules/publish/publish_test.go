package publish

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
)

func TestDecide(t *testing.T) {
	signed, unsigned := build{identity: "a", signature: "s"}, build{identity: "a"}
	for name, test := range map[string]struct {
		seen observed
		// unforced and forced are the reason, or empty for ok.
		unforced, forced string
	}{
		"missing":                   {observed{wanted: signed}, "missing", "missing"},
		"there":                     {observed{wanted: signed, found: &signed}, "", ""},
		"there, with a lost layer":  {observed{wanted: signed, found: &signed, lacksOwn: true}, "incomplete", "incomplete"},
		"another build":             {observed{wanted: signed, found: &build{identity: "b"}}, "refused", "different"},
		"a container image":         {observed{wanted: signed, found: &build{}}, "refused", "different"},
		"without its signature":     {observed{wanted: signed, found: &unsigned}, "signature", "signature"},
		"a signature is never lost": {observed{wanted: unsigned, found: &signed}, "", ""},
		"nor with a lost layer":     {observed{wanted: unsigned, found: &signed, lacksOwn: true}, "refused", "incomplete"},
		"with another signature":    {observed{wanted: signed, found: &build{identity: "a", signature: "t"}}, "warned", "signature"},
	} {
		for force, want := range map[bool]string{false: test.unforced, true: test.forced} {
			var got string
			switch decided := decide(test.seen, force); {
			case decided.Refusal != nil:
				got = "refused"
			case decided.Changes():
				got = decided.Reasons[0].Reason
			case len(decided.Warnings) > 0:
				got = "warned"
			}
			assert.Equal(t, got, want, "%s, force %t", name, force)
		}
	}
}

func TestALoginGoesOnlyToItsOwnRegistry(t *testing.T) {
	p := &parameters{Options: source.Options{OCIUsername: "reader", OCIPassword: "r"}}
	for sourceHost, want := range map[string]string{"": "reader", "site.test": "reader", "upstream.test": ""} {
		assert.Equal(t, p.destination("site.test", sourceHost).OCIUsername, want, sourceHost)
	}
	p.RepositoryUsername = "pusher"
	assert.Equal(t, p.destination("site.test", "site.test").OCIUsername, "pusher")
}

func TestRepository(t *testing.T) {
	for repository, problem := range map[string]string{
		"oci://site.test:5000/a/b":  "[]",
		"oci://site.test":           "[]",
		"site.test/packages":        "[repository must read oci://host/path]",
		"oci://site.test/shop:1":    "[repository cannot hold a tag, which is the package's version]",
		"oci://me:canary@site.test": "[repository cannot hold a login or a digest; set " + login + "]",
	} {
		assert.Equal(t, fmt.Sprint((&parameters{Repository: repository}).Validate()), problem)
	}
}

func TestZarfAcceptsTheCommand(t *testing.T) {
	p := &parameters{Package: "app.tar.zst", Repository: "oci://site.test/packages", Options: source.Options{
		Shasum: "a", PublicKey: "cosign.pub", Verify: "always", PlainHTTP: new(true), OCIConcurrency: new(2),
	}}
	assert.Equal(t, flagtest.Parse(t, p.command()).CommandPath(), "zarf package publish")
}
