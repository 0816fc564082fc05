package main

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestCheckNamesEachFault(t *testing.T) {
	c := newCheckout(t)
	c.succeeds("check")
	const small = "modules/small/go.mod"
	for phrase, fault := range map[string]files{
		"example.test/lib is v1.1.0 in modules/big, shared, but v1.2.0 in modules/small": c.edited(small, "lib v1.1.0", "lib v1.2.0"),
		"example.test/text is not replaced in modules/small, but replaced by":            c.edited(small, forked, ""),
		"but replaced by example.test/fork@v1.1.0 in modules/small":                      c.edited(small, "fork v1.0.0", "fork v1.1.0"),
		"go is 1.24.0 in modules/small, but 1.25.0":                                      c.edited(small, "go 1.25.0", "go 1.24.0"),
		"modules/small/go.mod requires zarf v0.2.0":                                      c.edited(small, "zarf v0.1.0", "zarf v0.2.0"),
		"ZarfVersion in shared/module/module.go is v0.2.0":                               c.edited("shared/module/module.go", "v0.1.0", "v0.2.0"),
		"go.work leaves out modules/small":                                               c.edited("go.work", "./modules/small", ""),
		"nothing watches e2e/k3d/go.mod":                                                 c.edited(".github/dependabot.yml", "gomod, directory", "npm, directory"),
		"nothing watches shared/deep/go.mod":                                             {"shared/deep/go.mod": goMod("repo.test/shared/deep", "")},
		"every module needs a VERSION":                                                   {"modules/small/VERSION": ""},
		"modules/small has no program":                                                   {"modules/small/cmd": ""},
	} {
		c.write(fault)
		c.fails(phrase, "check")
		c.discardChanges()
	}
}

func TestCheckAloneFindsWhatTheWorkspaceHides(t *testing.T) {
	c := newCheckout(t)
	c.succeeds("check-alone")
	for phrase, fault := range map[string]files{
		"modules/small does not build with GOWORK=off": {"modules/small/go.mod": goMod("repo.test/modules/small", "")},
		"undefined: missing":                           {"modules/small/small_test.go": "package small\n\nvar _ = missing\n"},
		"example.test/lib is v1.1.0, not v1.2.0":       c.edited("modules/small/go.mod", "lib v1.1.0", "lib v1.2.0"),
	} {
		c.write(fault)
		c.fails(phrase, "check-alone")
		c.discardChanges()
	}
}

func TestTidyKeepsTheWorkspacesVersions(t *testing.T) {
	c := newCheckout(t)
	c.write(files{"modules/small/go.mod": goMod("repo.test/modules/small", forked), "modules/small/go.sum": ""})
	c.write(files{"modules/small/small.go": "package small\n\nimport _ \"example.test/lib\"\n"})
	c.write(c.edited("shared/go.mod", "lib v1.1.0", "lib v1.1.0 // Why."))
	c.succeeds("tidy")
	assert.Check(t, is.Contains(c.read("shared/go.mod"), "lib v1.1.0 // Why."))
	assert.Check(t, is.Contains(c.read("modules/big/go.mod"), "require repo.test/shared v0.0.0\n"), "direct and indirect lines are mixed")
	small := c.read("modules/small/go.mod")
	assert.Check(t, is.Contains(small, "example.test/lib v1.1.0\n"))
	assert.Check(t, is.Contains(small, "replace repo.test/shared => ../../shared\n"))
	assert.Check(t, !strings.Contains(small, zarf), "it still requires zarf:\n%s", small)
	assert.Check(t, is.Contains(c.read("e2e/k3d/go.sum"), "example.test/lib v1.0.0 "))
	c.succeeds("check")
	c.succeeds("check-alone")

	c.commit()
	c.succeeds("tidy")
	assert.Equal(t, c.git("status", "--porcelain"), "")
}

func TestPinZarfMovesEverythingOrNothing(t *testing.T) {
	c := newCheckout(t)
	const ours = "replace example.test/ours => example.test/fork v1.2.0\n"
	workspace := []string{"shared/go.mod", "modules/big/go.mod", "modules/small/go.mod"}
	for _, name := range workspace {
		c.write(c.edited(name, forked, forked+ours))
	}
	c.succeeds("tidy")
	c.commit()

	c.fails("not an exact version", "pin-zarf", "latest")
	c.fails("cannot get zarf v0.9.0", "pin-zarf", "v0.9.0")
	c.fails("nothing was changed", "pin-zarf", "v0.3.0")
	assert.Equal(t, c.git("status", "--porcelain"), "")

	assert.Check(t, is.Contains(c.succeeds("pin-zarf", "v0.2.0"), "still needed: example.test/ours => example.test/fork@v1.2.0\n"))
	assert.Check(t, is.Contains(c.read("shared/module/module.go"), `ZarfVersion = "v0.2.0"`))
	assert.Check(t, is.Contains(c.read("modules/big/go.mod"), zarf+" v0.2.0"))
	for _, name := range workspace {
		text := c.read(name)
		for _, line := range []string{"example.test/lib v1.2.0", "replace example.test/new =>", ours} {
			assert.Check(t, is.Contains(text, line), name)
		}
		assert.Check(t, !strings.Contains(text, forked), "%s keeps the old release's replace line", name)
	}
	c.succeeds("check")
	c.succeeds("check-alone")

	c.succeeds("pin-zarf", "v0.1.0")
	assert.Check(t, is.Contains(c.read("modules/small/go.mod"), "example.test/lib v1.1.0"))
	assert.Check(t, is.Contains(c.read("modules/small/go.mod"), forked))
}
