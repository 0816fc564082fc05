package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

const bigBinary = "zarf_big-" + native

func TestBuildWritesARelease(t *testing.T) {
	c := newCheckout(t)
	c.write(files{"dist/release/big/zarf_stale": "old"})
	c.write(files{"modules/big/cmd/zarf_big/ignored.go": "package main\n\nfunc init() { panic(`uncommitted`) }\n"})
	assert.Equal(t, c.succeeds("build", "modules/big/v1.2.3", native), "dist/release/big holds the release. Its tag is modules/big/v1.2.3.\n")

	folder := filepath.Join(c.root, "dist/release/big")
	listing, err := repository.Run(t.Context(), folder, []string{"LC_ALL=C"}, "ls", "-A")
	assert.NilError(t, err)
	assert.DeepEqual(t, strings.Fields(listing), []string{"NOTES.md", "SHA256SUMS", bigBinary, bigBinary + ".cdx.json", bigBinary + ".sha256"})
	assert.Equal(t, c.read("dist/release/big/NOTES.md"), "New.\n")
	checked, err := repository.Run(t.Context(), folder, nil, "sha256sum", "--check", "--strict", "SHA256SUMS", bigBinary+".sha256")
	assert.NilError(t, err)
	assert.Equal(t, strings.Count(checked, "\n"), 3)
	_, err = repository.Run(t.Context(), folder, nil, filepath.Join(folder, bigBinary), "--version")
	assert.ErrorContains(t, err, "panic: v0.1.0")
	assert.Assert(t, !strings.Contains(c.read("dist/release/big/"+bigBinary), c.root), "the binary holds the path that it was built in")

	var sbom cdx.BOM
	assert.NilError(t, json.Unmarshal([]byte(c.read("dist/release/big/"+bigBinary+".cdx.json")), &sbom))
	subject := sbom.Metadata.Component
	assert.Equal(t, subject.PackageURL, "pkg:golang/repo.test/modules/big@v1.2.3")
	assert.Equal(t, (*subject.Hashes)[0].Value+"  "+bigBinary+"\n", c.read("dist/release/big/"+bigBinary+".sha256"))
	assert.Assert(t, is.Contains(*subject.Properties, cdx.Property{Name: "go:build:CGO_ENABLED", Value: "0"}))
	var listed []string
	for _, component := range *sbom.Components {
		listed = append(listed, component.PackageURL)
	}
	assert.DeepEqual(t, listed, []string{
		"pkg:golang/stdlib@" + strings.TrimPrefix(strings.Fields(runtime.Version())[0], "go"),
		"pkg:golang/example.test/lib@v1.1.0", "pkg:golang/example.test/fork@v1.0.0", "pkg:golang/" + zarf + "@v0.1.0",
	})
}

func TestBuildRefusesAndKeepsTheLastRelease(t *testing.T) {
	c := newCheckout(t)
	c.write(files{"dist/release/big/zarf_earlier": "kept"})
	c.fails(`no module "bog"; choose one of: big, small`, "build", "bog")
	c.fails(`no platform "plan9-386"`, "build", "big", "plan9-386")
	c.fails("the tag is modules/big/v1.2.4, but modules/big/VERSION holds 1.2.3", "build", "modules/big/v1.2.4")
	c.fails("usage:", "build")

	c.git("tag", "modules/big/v1.2.3")
	c.write(files{"shared/heavy/more.go": "package heavy\n"})
	c.fails("commit or stash shared/heavy/more.go", "build", "big", native)
	c.commit()
	c.fails("already released, without the changes to shared/heavy/more.go; raise it with make version", "build", "big", native)

	c.write(files{"modules/big/VERSION": "1.3\n"})
	c.fails("write a version such as 1.2.3", "build", "big", native)
	c.write(files{"modules/big/VERSION": "1.3.0\n"})
	c.fails("holds 1.3.0, which "+changelogData+" lacks", "build", "big", native)

	c.write(files{fragments + "more.yml": "bugfixes: [More.]\n", "modules/big/big_test.go": "package big\n\nvar _ = undefined\n"})
	c.succeeds("prepare", "1.3.0", "2030-02-03", "big")
	c.commit()
	c.fails("must pass its tests with GOWORK=off", "build", "big", native)
	assert.Equal(t, c.read("dist/release/big/zarf_earlier"), "kept")
}

func TestReproduce(t *testing.T) {
	c := newCheckout(t)
	report := c.succeeds("reproduce", "big", native)
	c.succeeds("build", "big", native)
	assert.Equal(t, report, "Both builds gave:\n"+c.read("dist/release/big/SHA256SUMS"))

	realGo, err := exec.LookPath("go")
	assert.NilError(t, err)
	c.write(files{"dist/leaky/go": "#!/bin/sh\n\"$REAL_GO\" \"$@\" && pwd >>\"$4\"\n"})
	t.Setenv("REAL_GO", realGo)
	t.Setenv("PATH", filepath.Join(c.root, "dist/leaky")+string(os.PathListSeparator)+os.Getenv("PATH"))
	c.fails("modules/big is not reproducible", "reproduce", "--cached", "big", native)
}

func TestChangedCountsOnlyWhatAModuleIsBuiltFrom(t *testing.T) {
	c := newCheckout(t)
	assert.Equal(t, c.succeeds("changed"), "big          never released\nsmall        never released\n")
	c.git("tag", "modules/big/v1.2.0")
	c.write(files{
		"shared/heavy/assets.go":       "package heavy\n\nimport \"embed\"\n\n//go:embed assets\nvar assets embed.FS\n",
		"shared/heavy/assets/a/b.txt":  "b",
		"shared/heavy/heavy_darwin.go": "package heavy\n\nimport _ \"repo.test/shared/mac\"\n",
		"shared/mac/mac.go":            "package mac\n",
	})
	c.commit()
	for _, tag := range []string{"modules/big/v1.10.0", "modules/big/very-old", "modules/small/v0.1.0"} {
		c.git("tag", tag)
	}
	for _, test := range []struct {
		change     files
		big, small string
	}{
		{change: files{"shared/module/more.go": "package module\n"}, big: "shared/module", small: "shared/module"},
		{change: c.edited("shared/heavy/heavy.go", "import", "// Why.\nimport"), big: "shared/heavy"},
		{change: files{"shared/heavy/assets/a/b.txt": ""}, big: "shared/heavy/assets/a"},
		{change: files{"shared/heavy/assets.go": ""}, big: "shared/heavy"},
		{change: files{"shared/mac/naïve name.go": "package mac\n"}, big: "shared/mac"},
		{change: c.edited("modules/small/go.mod", "lib v1.1.0", "lib v1.2.0"), small: "modules/small"},
		{change: files{"modules/small/VERSION": "0.2.0\n"}, small: "modules/small"},
		{change: files{"shared/unused/unused.go": "package unused\n", "shared/module/a_test.go": "package module\n", "modules/big/README.md": "Hi"}},
	} {
		line := func(tag, where string) string {
			if where == "" {
				return "unchanged since modules/" + tag + "\n"
			}
			return "changed since modules/" + tag + ": " + where + "\n"
		}
		want := "big          " + line("big/v1.10.0", test.big) + "small        " + line("small/v0.1.0", test.small)
		c.write(test.change)
		assert.Check(t, is.Equal(c.succeeds("changed"), want), "uncommitted: %v", test.change)
		c.commit()
		assert.Check(t, is.Equal(c.succeeds("changed"), want), "committed: %v", test.change)
		c.git("reset", "--quiet", "--hard", "HEAD^")
	}
}
