package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/repository"
)

const (
	native = runtime.GOOS + "-" + runtime.GOARCH
	zarf   = "github.com/zarf-dev/zarf"
	forked = "replace example.test/text => example.test/fork v1.0.0\n"
)

type files = map[string]string

// checkout is a small repository of the same shape as ours, whose third parties come from a folder.
type checkout struct {
	*testing.T
	root string
}

func goMod(path, rest string) string { return "module " + path + "\n\ngo 1.25.0\n\n" + rest }

func newCheckout(t *testing.T) checkout {
	t.Helper()
	cache := t.TempDir()
	for name, value := range map[string]string{
		"GOPROXY": "file://" + newProxy(t), "GOSUMDB": "off", "GOMODCACHE": cache, "GIT_CONFIG_GLOBAL": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	t.Cleanup(func() { assert.Check(t, makeRemovable(cache)) })

	const third = "require " + zarf + " v0.1.0\n\nrequire example.test/lib v1.1.0\n\nrequire example.test/text v1.0.0\n\n" + forked
	const sibling = "\nrequire repo.test/shared v0.0.0\n\nreplace repo.test/shared => ../../shared\n"
	c := checkout{t, t.TempDir()}
	c.write(files{
		".gitignore":             "/dist/\nignored.go\n",
		".github/dependabot.yml": "updates:\n  - {package-ecosystem: gomod, directories: [/modules/*, /shared]}\n  - {package-ecosystem: gomod, directory: /e2e/k3d}\n",
		"go.work":                "go 1.25.0\n\nuse (\n\t./modules/big\n\t./modules/small\n\t./shared\n)\n",
		"e2e/k3d/go.mod":         goMod("repo.test/e2e/k3d", "require example.test/lib v1.0.0\n"),
		"e2e/k3d/k3d.go":         "package k3d\n\nimport _ \"example.test/lib\"\n",

		"collection/galaxy.yml":             "name: zarf\nversion: 1.2.3\n",
		"collection/changelogs/config.yaml": "title: Test\nsections: [[breaking_changes, Breaks], [bugfixes, Fixes]]\n",
		fragments + ".keep":                 "\n",
		changelogData: "releases:\n  1.2.3: {release_date: '2030-01-02', changes: {release_summary: New.}}\n" +
			"  0.1.0: {release_date: '2030-01-01', changes: {release_summary: First.}}\n",

		"shared/go.mod":           goMod("repo.test/shared", third),
		"shared/module/module.go": "package module\n\nimport _ \"example.test/lib\"\n\nconst ZarfVersion = \"v0.1.0\"\n",
		"shared/heavy/heavy.go":   "package heavy\n\nimport _ \"" + zarf + "\"\n",

		"modules/big/go.mod":               goMod("repo.test/modules/big", third+sibling),
		"modules/big/VERSION":              "1.2.3\n",
		"modules/big/cmd/zarf_big/main.go": "package main\n\nimport (\n\t_ \"repo.test/shared/heavy\"\n\t\"repo.test/shared/module\"\n)\n\nfunc main() { panic(module.ZarfVersion) }\n",

		"modules/small/go.mod":                 goMod("repo.test/modules/small", third+sibling),
		"modules/small/VERSION":                "0.1.0\n",
		"modules/small/cmd/zarf_small/main.go": "package main\n\nimport _ \"repo.test/shared/module\"\n\nfunc main() {}\n",
	})
	for _, dir := range []string{"shared", "modules/big", "modules/small"} {
		_, err := repository.Go(t.Context(), filepath.Join(c.root, dir), []string{repository.Alone}, "mod", "download", "all")
		assert.NilError(t, err)
	}
	c.succeeds("changelog")
	c.git("init", "--quiet")
	c.commit()
	return c
}

// newProxy serves two releases of a stand-in for zarf. A newer lib than either needs is there to be taken by mistake.
func newProxy(t *testing.T) string {
	t.Helper()
	proxy := checkout{t, t.TempDir()}
	publish := func(path, version, mod, source string) {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		for name, text := range (files{"go.mod": mod, "source.go": source}) {
			entry, err := writer.Create(path + "@" + version + "/" + name)
			assert.NilError(t, err)
			_, err = entry.Write([]byte(text))
			assert.NilError(t, err)
		}
		assert.NilError(t, writer.Close())
		stem := path + "/@v/" + version
		proxy.write(files{stem + ".mod": mod, stem + ".zip": archive.String(), stem + ".info": `{"Version":"` + version + `"}`})
	}
	for _, version := range []string{"v1.0.0", "v1.1.0", "v1.2.0", "v1.3.0"} {
		publish("example.test/lib", version, goMod("example.test/lib", ""), "package lib\n")
	}
	proxy.write(files{"example.test/lib/@v/list": "v1.0.0\nv1.1.0\nv1.2.0\nv1.3.0\n"})
	for _, path := range []string{"example.test/text", "example.test/fork"} {
		publish(path, "v1.0.0", goMod("example.test/text", ""), "package text\n")
	}
	const source = "package zarf\n\nimport (\n\t_ \"example.test/lib\"\n\t_ \"example.test/text\"\n)\n"
	const text = "require example.test/text v1.0.0\n"
	publish(zarf, "v0.1.0", goMod(zarf, "require example.test/lib v1.1.0\n"+text+forked), source)
	publish(zarf, "v0.2.0", goMod(zarf, "require example.test/lib v1.2.0\n"+text+"replace example.test/new => example.test/fork v1.1.0\n"), source)
	publish(zarf, "v0.3.0", goMod(zarf, "require example.test/lib v1.9.9\n"+text), source)
	return proxy.root
}

// makeRemovable undoes the protection that go gives its module cache.
func makeRemovable(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, 0o700)
	})
}

// write deletes each file whose text is empty.
func (c checkout) write(texts files) {
	c.Helper()
	for name, text := range texts {
		path := filepath.Join(c.root, name)
		assert.NilError(c, os.RemoveAll(path))
		if text != "" {
			assert.NilError(c, os.MkdirAll(filepath.Dir(path), 0o755))
			assert.NilError(c, os.WriteFile(path, []byte(text), 0o755))
		}
	}
}

func (c checkout) read(name string) string {
	c.Helper()
	text, err := os.ReadFile(filepath.Join(c.root, name))
	assert.NilError(c, err)
	return string(text)
}

// edited returns a file with some text replaced, for write.
func (c checkout) edited(name, old, replacement string) files {
	c.Helper()
	assert.Assert(c, strings.Contains(c.read(name), old), "%s lacks %q", name, old)
	return files{name: strings.ReplaceAll(c.read(name), old, replacement)}
}

func (c checkout) git(args ...string) string {
	c.Helper()
	output, err := repository.Run(c.Context(), c.root, nil, "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.test"}, args...)...)
	assert.NilError(c, err)
	return output
}

func (c checkout) commit() {
	c.Helper()
	c.git("add", "--all")
	c.git("commit", "--quiet", "--allow-empty", "--message=Change")
}

func (c checkout) discardChanges() {
	c.Helper()
	c.git("reset", "--quiet", "--hard")
	c.git("clean", "--quiet", "-fd")
}

func (c checkout) succeeds(args ...string) string {
	c.Helper()
	report, err := run(c.Context(), c.root, args)
	assert.NilError(c, err)
	return report
}

func (c checkout) fails(phrase string, args ...string) {
	c.Helper()
	_, err := run(c.Context(), c.root, args)
	assert.ErrorContains(c, err, phrase)
}
