package pull

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func TestDecide(t *testing.T) {
	app, rebuilt := build{name: "app", identity: "a"}, build{name: "app", identity: "b"}
	full, slim := build{name: "init", identity: "c", isInit: true}, build{name: "init-slim", identity: "d", isInit: true}
	for name, test := range map[string]struct {
		wanted       build
		found        present
		force        bool
		reason, warn string
	}{
		"current":         {wanted: app, found: present{build: &app, current: true}},
		"forced":          {wanted: app, found: present{build: &app, current: true}, force: true, reason: "forced"},
		"missing":         {wanted: app, reason: "missing"},
		"damaged":         {wanted: app, found: present{damage: "truncated"}, reason: "damaged"},
		"moved tag":       {wanted: app, found: present{build: &rebuilt}, reason: "different"},
		"signed again":    {wanted: full, found: present{build: &full}, reason: "different"},
		"init name clash": {wanted: slim, found: present{build: &full}, reason: "different", warn: "init-slim (d) replaces another, init (c)"},
	} {
		t.Run(name, func(t *testing.T) {
			seen := observed{path: "file", wanted: test.wanted, found: test.found, pulledAs: "any"}
			if test.found.build != nil {
				seen.pulledAs = test.found.build.identity
			}
			decided := decide(seen, test.force)
			assert.NilError(t, decided.Refusal)
			readOnly := decide(observed{path: "file", wanted: test.wanted, found: test.found, unwritable: fs.ErrPermission}, test.force)
			assert.Equal(t, errors.Is(readOnly.Refusal, fs.ErrPermission), test.reason != "", "only a pull needs a folder that can be written")
			warning := strings.Join(decided.Warnings, "")
			assert.Equal(t, warning != "", test.warn != "")
			assert.Assert(t, strings.Contains(warning, test.warn), warning)
			if test.reason == "" {
				assert.Equal(t, len(decided.Reasons), 0)
				return
			}
			assert.Equal(t, decided.Reasons[0].Reason, test.reason)
			assert.Equal(t, decided.diff.Before == decided.diff.After, test.force)
		})
	}
}

func TestOnlyAPulledFileIsOverwritten(t *testing.T) {
	app, rebuilt := build{identity: "a"}, build{identity: "b"}
	for name, test := range map[string]struct {
		found            present
		pulledAs, keepAs string
	}{
		"no file":                   {},
		"the very same package":     {found: present{build: &app, current: true}},
		"an earlier pull":           {found: present{build: &rebuilt}, pulledAs: "b"},
		"a pull that was damaged":   {found: present{damage: "truncated"}, pulledAs: "b"},
		"the user's own build":      {found: present{build: &rebuilt}, keepAs: "spare"},
		"copied over a pulled file": {found: present{build: &rebuilt}, pulledAs: "a", keepAs: "spare"},
		"signed by the user":        {found: present{build: &app}, keepAs: "spare"},
		"no package":                {found: present{damage: "no archive"}, keepAs: "spare"},
	} {
		for _, force := range []bool{false, true} {
			seen := observed{wanted: app, found: test.found, pulledAs: test.pulledAs, spareName: "spare"}
			decided := decide(seen, force)
			assert.Equal(t, decided.keepAs, test.keepAs, name)
			assert.Equal(t, len(decided.Warnings) > 0, test.keepAs != "", name)
		}
	}
}

func TestZarfAcceptsTheCommand(t *testing.T) {
	params := &parameters{Package: "oci://registry.test/app:1", OutputDirectory: "/srv", Options: source.Options{
		Shasum: strings.Repeat("a", 64), PublicKey: "cosign.pub", Verify: "always", PlainHTTP: new(true),
		OCIConcurrency: new(2), Architecture: "aarch64", OCIUsername: "me", OCIPassword: "canary",
	}}
	command := newCommand()
	params.render(command)
	parsed := flagtest.Parse(t, command)
	assert.Equal(t, parsed.CommandPath(), "zarf package pull")
	assert.Equal(t, command.String(), "zarf package pull oci://registry.test/app:1 --architecture=arm64 --key=cosign.pub "+
		"--oci-concurrency=2 --output-directory=/srv --plain-http=true --shasum="+params.Shasum+" --verify=always")
	flagtest.Covers[parameters](t, parsed, nil)
}

func TestALocalPathIsRefused(t *testing.T) {
	answer := moduletest.Run(t, Modules()[0], map[string]any{"package": "app.tar.zst"})
	assert.Equal(t, answer["msg"], "bad parameter: package must start with oci://, https:// or http://; to copy a file, use ansible.builtin.copy")
}
