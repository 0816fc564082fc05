package placeholders

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
)

func TestTwoBuildsOfOneChartHaveOneDigest(t *testing.T) {
	packed := func(built int64, name, text string) string {
		var data bytes.Buffer
		zipped := gzip.NewWriter(&data)
		archive := tar.NewWriter(zipped)
		assert.NilError(t, archive.WriteHeader(&tar.Header{Name: "web/" + name, Size: int64(len(text)), ModTime: time.Unix(built, 0)}))
		_, err := archive.Write([]byte(text))
		assert.NilError(t, err)
		assert.NilError(t, archive.Close())
		assert.NilError(t, zipped.Close())
		return data.String()
	}
	digest := func(name, text string) string {
		dir := t.TempDir()
		assert.NilError(t, os.Mkdir(filepath.Join(dir, "components"), 0o700))
		assert.NilError(t, os.WriteFile(filepath.Join(dir, "components/web.tar"), archiveOf(t, map[string]string{name: text}), 0o600))
		sum, err := ArchiveDigest(dir, "web")
		assert.NilError(t, err)
		return sum
	}
	const chart = "charts/web.tgz"
	for name, c := range map[string]struct {
		file, one, other string
		isSame           bool
	}{
		"file times":         {chart, packed(1, "templates/a", "x"), packed(2, "templates/a", "x"), true},
		"a template":         {chart, packed(1, "templates/a", "x"), packed(1, "templates/a", "y"), false},
		"a template's name":  {chart, packed(1, "templates/a", "x"), packed(1, "templates/b", "x"), false},
		"the lock's time":    {chart, packed(1, "Chart.lock", "1"), packed(1, "Chart.lock", "2"), true},
		"a file of its name": {chart, packed(1, "files/Chart.lock", "1"), packed(1, "files/Chart.lock", "2"), false},
		"a subchart's times": {chart, packed(1, "charts/s.tgz", packed(1, "a", "x")), packed(1, "charts/s.tgz", packed(2, "a", "x")), true},
		"a subchart":         {chart, packed(1, "charts/s.tgz", packed(1, "a", "x")), packed(1, "charts/s.tgz", packed(1, "a", "y")), false},
		"a host's archive":   {"files/0/x.tgz", packed(1, "a", "x"), packed(2, "a", "x"), false},
		"a values file":      {"values/web-0", "a: 1", "a: 2", false},
		"a clone's index":    {"repos/web/.git/index", "1", "2", true},
	} {
		assert.Check(t, (digest(c.file, c.one) == digest(c.file, c.other)) == c.isSame, name)
	}
}

func TestWhatATextTakesFromThePackage(t *testing.T) {
	build := func(version string) (pkg v1alpha1.ZarfPackage) {
		pkg.Metadata = v1alpha1.ZarfMetadata{Name: "shop", Version: version}
		pkg.Constants = []v1alpha1.Constant{{Name: "SITE", Value: "north"}, {Name: "BUILD", Value: version}}
		pkg.Variables = []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "CA", AutoIndent: version == "2"}}}
		return pkg
	}
	for text, differs := range map[string]bool{
		"###ZARF_CONST_SITE### {{ .Pkg.Metadata.Name }} {{ .Constants.SITE }} ###ZARF_VAR_BUILD###": false,

		"###ZARF_CONST_BUILD###":                          true,
		`print "###ZARF_CONST_BU" "ILD###"`:               true,
		"{{ .Constants.BUILD }}":                          true,
		"{{ range .Constants }}{{ end }}":                 true,
		"{{ .Pkg.Metadata.Version }}":                     true,
		"{{ with .Pkg.Metadata }}{{ .Version }}{{ end }}": true,
		"{{ .Pkg.IsInitConfig }}":                         true,
		"{{ toYaml . }}":                                  true,
		"###ZARF_VAR_CA###":                               true,
	} {
		var s Set
		s.AddText([]byte(text))
		s.AddTemplate(text)
		assert.Check(t, !reflect.DeepEqual(s.OfPackage(build("1")), s.OfPackage(build("2"))) == differs, text)
	}
}
