package kubectl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestManifestsAreBounded(t *testing.T) {
	repeated := "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n"
	folder := t.TempDir()
	assert.NilError(t, os.MkdirAll(filepath.Join(folder, "site", "app"), 0o700))
	assert.NilError(t, os.WriteFile(filepath.Join(folder, "site", "app", "a.yaml"), []byte(repeated), 0o600))
	for line, refused := range map[string]bool{
		"apply -f -": true, "apply -f missing -f site/app/a.yaml": true, "apply -f site/app": true, "apply -R -f site": true,
		"apply -k site": true, "patch cm a --patch-file site/app/a.yaml": true,
		"apply -f site": false, "apply -f missing": false, "exec -i pod -- cat": false, "logs -f pod": false,
	} {
		planned, err := newPlan(strings.Fields(line))
		assert.NilError(t, err)
		assert.Equal(t, checkManifests(planned, folder, repeated) != nil, refused, line)
	}
}

func TestAPasswordThatYAMLWouldDropIsRefused(t *testing.T) {
	const manifest = "stringData:\r\n  password: !Zq9wXy7v\r\n"
	for _, args := range [][]string{{"apply", "-f", "-"}, {"patch", "cm", "a", "-p", "password: !Zq9wXy7v"}} {
		planned, err := newPlan(args)
		assert.NilError(t, err)
		err = checkManifests(planned, t.TempDir(), manifest)
		assert.ErrorContains(t, err, "put the value in quotes")
		assert.Assert(t, !strings.Contains(err.Error()+show(args).text, "Zq9"), err)
	}
}
