package source

import (
	"archive/tar"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestSBOMsAreUnpackedAndProved(t *testing.T) {
	sboms := string(files{"./b.json": "{}", "a.html": "<p>"}.tar(t, tar.Header{Name: ".", Typeflag: tar.TypeDir}))
	sealed := payload(t).with("sboms.tar", sboms).sealed(false)
	for name, ref := range map[string]string{"plain": save(t, "p.tar", sealed.tar(t)), "split": saveSplit(t, compress(t, sealed.tar(t)))} {
		found, err := mustOpen(t, ref, Options{}).SBOMs(t.Context())
		assert.NilError(t, err, name)
		assert.Equal(t, len(found), 2)
		assert.DeepEqual(t, found[1], SBOM{Name: "b.json", Path: found[1].Path, Size: 2, Sum: sumOf([]byte("{}"))})
		content, err := os.ReadFile(found[0].Path)
		assert.NilError(t, err)
		assert.Equal(t, string(content), "<p>")
	}

	none, err := mustOpen(t, save(t, "p.tar", payload(t).without("sboms.tar").sealed(false).tar(t)), Options{}).SBOMs(t.Context())
	assert.NilError(t, err)
	assert.Equal(t, len(none), 0)
}

// Open hashes only a small package whole.
func TestAnAlteredSBOMOfALargePackageIsRefused(t *testing.T) {
	large := payload(t).with(blobName, strings.Repeat("x", smallArchive)).with("sboms.tar", string(files{"a.json": "true"}.tar(t)))
	forged := large.sealed(false).with("sboms.tar", string(files{"a.json": "fake"}.tar(t)))
	found, err := mustOpen(t, save(t, "p.tar", forged.tar(t)), Options{}).SBOMs(t.Context())
	assert.ErrorContains(t, err, "sboms.tar does not match its checksum")
	assert.Equal(t, len(found), 0)
}

func TestSBOMsWithHostileEntriesAreRefused(t *testing.T) {
	with := func(header tar.Header) []byte { return files{"a.json": "{}"}.tar(t, header) }
	for name, test := range map[string]struct {
		archive []byte
		want    string
	}{
		"parent":    {with(tar.Header{Name: "../a.json"}), "points outside"},
		"absolute":  {with(tar.Header{Name: "/a.json"}), "points outside"},
		"symlink":   {with(tar.Header{Name: "b.json", Typeflag: tar.TypeSymlink, Linkname: "a.json"}), "is a link"},
		"hard link": {with(tar.Header{Name: "b.json", Typeflag: tar.TypeLink, Linkname: "a.json"}), "is a link"},
		"pipe":      {with(tar.Header{Name: "b.json", Typeflag: tar.TypeFifo}), "a device"},
		"subfolder": {with(tar.Header{Name: "sub/a.json"}), "no plain file name"},
		"hidden":    {with(tar.Header{Name: ".profile"}), "no plain file name"},
		"escape":    {with(tar.Header{Name: "a\x1b[2J.json"}), "no plain file name"},
		"long":      {with(tar.Header{Name: strings.Repeat("a", maxSBOMName+1)}), "no plain file name"},
		"twice":     {with(tar.Header{Name: "./a.json"}), "a.json twice"},
		"no tar":    {[]byte(strings.Repeat("x", 2*tarBlock)), "corrupt"},
	} {
		t.Run(name, func(t *testing.T) {
			ref := save(t, "p.tar", payload(t).with("sboms.tar", string(test.archive)).sealed(false).tar(t))
			_, err := mustOpen(t, ref, Options{}).SBOMs(t.Context())
			assert.ErrorContains(t, err, test.want)
			assert.Assert(t, IsUnsound(err))
		})
	}
}
