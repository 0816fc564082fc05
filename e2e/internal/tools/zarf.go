package tools

import (
	"os/exec"
	"path/filepath"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

const zarfModule = "github.com/zarf-dev/zarf"

var zarfVersion suite.Once[string]

// ZarfVersion returns the version of zarf that the modules link, such as "v0.84.0".
func ZarfVersion(t suite.T) string {
	t.Helper()
	return zarfVersion.Get(func() string { return Go(t, "list", "-m", "-f", "{{.Version}}", zarfModule) })
}

// ZarfSource returns the folder of that version's source.
func ZarfSource(t suite.T) string {
	t.Helper()
	return Go(t, "list", "-f", "{{.Dir}}", "-find", zarfModule)
}

// ZarfBinary returns zarf's own command line, unmodified, at that version.
func ZarfBinary(t suite.T) string {
	t.Helper()
	version := ZarfVersion(t)
	return filepath.Join(Cached(t, "zarf", version, func(dir string) {
		Go(t, "build", "-ldflags=-s -w -X "+zarfModule+"/src/config.CLIVersion="+version, "-o", dir+"/", zarfModule)
	}), "zarf")
}

// ZarfCommand prepares a run of the plain zarf command line, with a home and a working folder of its own.
func ZarfCommand(t suite.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := Command(ZarfBinary(t), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(Environment(t), "HOME="+cmd.Dir, "ZARF_NO_COLOR=true")
	return cmd
}

// Zarf runs the plain zarf command line with no cluster.
func Zarf(t suite.T, args ...string) Output {
	t.Helper()
	return Run(t, ZarfCommand(t, args...))
}
