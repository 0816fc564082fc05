package main

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

const (
	changelogData = "collection/changelogs/changelog.yaml"
	fragments     = "collection/changelogs/fragments/"
)

func TestPrepareSetsEveryVersionAndFoldsTheFragments(t *testing.T) {
	c := newCheckout(t)
	long := strings.Repeat("A key: its #value. ", 10) + "End."
	c.write(files{
		"docs/install.md":   "Take airgap-zarf-1.2.3-thin.tar.gz, and not shop-1.2.3.tar.zst.\n",
		"extension.json":    `{"extensionVersion": "1.2.3", "url": "zarf-metalsoft-1.2.3.zip"}`,
		fragments + "a.yml": "\ufeffbugfixes:\r\n  - Mended ``a``.\r\ntrivial: [Tidied.]\r\n",
		fragments + "b.yml": "release_summary: Summary.\nbugfixes: ['" + long + "']\nbreaking_changes: [Broke b.]\n",
	})
	c.commit()
	c.succeeds("prepare", "10.0.0", "2030-02-03")
	c.succeeds("check")

	assert.Equal(t, c.read("modules/big/VERSION")+c.read("modules/small/VERSION"), "10.0.0\n10.0.0\n")
	assert.Equal(t, c.read("collection/galaxy.yml"), "name: zarf\nversion: 10.0.0\n")
	assert.Equal(t, c.read("docs/install.md"), "Take airgap-zarf-10.0.0-thin.tar.gz, and not shop-1.2.3.tar.zst.\n")
	assert.Equal(t, c.read("extension.json"), `{"extensionVersion": "10.0.0", "url": "zarf-metalsoft-10.0.0.zip"}`)
	assert.Equal(t, c.git("ls-files", "--deleted"), fragments+"a.yml\n"+fragments+"b.yml\n")
	assert.Check(t, is.Contains(strings.Join(strings.Fields(c.read("collection/CHANGELOG.md")), " "),
		"## 10.0.0 (2030-02-03) Summary. ### Breaks - Broke b. ### Fixes - Mended `a`. - "+long+" ## 1.2.3 (2030-01-02) New. ## 0.1.0"))
	assert.Check(t, !strings.Contains(c.read(changelogData), "Tidied"))

	c.commit()
	c.write(files{fragments + "late.yml": "bugfixes: [Late.]\n"})
	c.succeeds("prepare", "10.0.0", "2030-02-04")
	assert.Check(t, is.Contains(c.read("collection/CHANGELOG.md"), "End.\n- Late.\n"))

	c.write(files{fragments + "small.yml": "bugfixes: [Small.]\n"})
	c.succeeds("prepare", "10.0.1", "2030-02-05", "small")
	c.succeeds("check")
	assert.Equal(t, c.read("modules/big/VERSION")+c.read("modules/small/VERSION"), "10.0.0\n10.0.1\n")
}

func TestPrepareRefusesAndChangesNothing(t *testing.T) {
	c := newCheckout(t)
	c.fails("nothing says what is new in 2.0.0", "prepare", "2.0.0", "2030-02-03")
	c.write(files{fragments + "a.yml": "breaking_changes: [Broke.]\nrelease_summary: One.\n"})
	c.commit()
	c.git("tag", "modules/small/v3.0.0")
	for phrase, args := range map[string][]string{
		`"2.0" is not a version`:                    {"2.0", "2030-02-03"},
		`"2030-02-30" is not a date`:                {"2.0.0", "2030-02-30"},
		"older than the latest release, 1.2.3":      {"1.0.0", "2030-02-03"},
		"need a new major version":                  {"1.3.0", "2030-02-03"},
		"has a release_summary already":             {"1.2.3", "2030-02-03"},
		"already released, as modules/small/v3.0.0": {"3.0.0", "2030-02-03"},
		`no module "bog"`:                           {"2.0.0", "2030-02-03", "bog"},
		"usage:":                                    {"2.0.0"},
	} {
		c.fails(phrase, append([]string{"prepare"}, args...)...)
		assert.Equal(t, c.git("status", "--porcelain"), "", phrase)
	}
}

func TestCheckNamesEachFaultOfTheChangelog(t *testing.T) {
	c := newCheckout(t)
	for phrase, fault := range map[string]files{
		"a.yml: there is no section bugfix":     {fragments + "a.yml": "bugfix: [Mended.]\n"},
		"bugfixes must be a list of texts":      {fragments + "a.yml": "bugfixes:\n  - Set force: true.\n"},
		"release_summary must be one text":      {fragments + "a.yml": "release_summary: [One.]\n"},
		"bugfixes has an empty entry":           {fragments + "a.yml": "bugfixes: ['']\n"},
		"write a mapping of sections":           {fragments + "a.yml": "- Mended.\n"},
		`"bugfixes" already set`:                {fragments + "a.yml": "bugfixes: [A.]\nbugfixes: [B.]\n"},
		"a.yml: it is empty":                    {fragments + "a.yml": "---\n"},
		"between double backticks":              {fragments + "a.yml": "bugfixes: [Mended `a`.]\n"},
		"must end in .yml":                      {fragments + "a.md": "Mended.\n"},
		`release 1.2.3: "soon" is not a date`:   c.edited(changelogData, "2030-01-02", "soon"),
		"run make changelog":                    c.edited(changelogData, "New.", "Newer."),
		"holds 1.2.4, but the latest release":   c.edited("collection/galaxy.yml", "1.2.3", "1.2.4"),
		"modules/small/VERSION holds 0.2.0, wh": {"modules/small/VERSION": "0.2.0\n"},
	} {
		c.write(fault)
		c.fails(phrase, "check")
		c.discardChanges()
	}
}
