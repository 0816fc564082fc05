package api

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// initialisedPackages lists, in Go's order, the packages that have work to do before the deploy module's worker starts on its task.
func initialisedPackages(t *testing.T) (paths []string) {
	t.Helper()
	// Only a worker keeps its stderr. It answers on the first of these files, and lives while the second is open.
	answers, err := os.Create(filepath.Join(t.TempDir(), "answers"))
	assert.NilError(t, err)
	defer answers.Close()
	control, held, err := os.Pipe()
	assert.NilError(t, err)
	defer control.Close()
	defer held.Close()
	worker := ansible.DirectCommand(t, deployModule, nil, ansible.Env("GODEBUG=inittrace=1", "ZARF_ANSIBLE_WORKER=1"))
	worker.Args = append(worker.Args, "--version")
	worker.ExtraFiles = []*os.File{answers, control}
	for _, match := range regexp.MustCompile(`(?m)^init (\S+) @`).FindAllStringSubmatch(tools.Run(t, worker).Stderr, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// Go takes next the first package by name whose imports are done. So a package that must be early may import only little.
func TestOurPackagesInitialiseBeforeThoseThatTheyPrepareFor(t *testing.T) {
	t.Parallel()
	order := initialisedPackages(t)
	place := func(pattern string) int {
		t.Helper()
		at := slices.IndexFunc(order, regexp.MustCompile(pattern).MatchString)
		assert.Assert(t, at >= 0, "no package matches %s in %v", pattern, order)
		return at
	}
	for _, pair := range []struct{ first, then, otherwise string }{
		{"shared/internal/guard$", "^os$", "a library's print would corrupt the answer"},
		{"zarfmain/internal/early$", "^os$", "k9s and Helm would read the user's variables and files"},
		{"base/proctree$", "shared/internal/launch$", "an abandoned process would start a worker"},
		{"shared/internal/launch$", "^net/http$", "the worker would start late"},
		{"shared/internal/supervise$", "^regexp$", "the supervisor would pay for every library's patterns"},
		{"shared/internal/postmortem$", "^k8s.io/client-go/kubernetes/scheme$", "a library that crashes the worker would crash its supervisor too"},
		{"base/linkedkubectl$", "^k8s.io/kubectl/pkg/cmd/", "kubectl would load its translations"},
	} {
		assert.Check(t, place(pair.first) < place(pair.then), "%s comes after %s, so %s", pair.first, order[place(pair.then)], pair.otherwise)
	}
	assert.Check(t, !slices.Contains(order, "github.com/zarf-dev/zarf/src/cmd"), "the worker has built zarf's command tree")
}

func TestTheToolsInsideZarfStartAsWeSetThemUp(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	tools.WriteFiles(t, home, map[string]string{".config/helm/registry/config.json": "damaged"})
	zarf := func(args ...string) string {
		command := ansible.DirectCommand(t, deployModule, nil, ansible.Env("HOME="+home, "LC_ALL=de_DE.UTF-8"))
		command.Args = append([]string{"zarf"}, args...)
		return tools.Run(t, command).OK(t)
	}
	assert.Check(t, cmp.Equal(strings.TrimSpace(zarf("version")), tools.ZarfVersion(t)))
	assert.Check(t, cmp.Contains(zarf("tools", "kubectl", "--help"), "Display one or many resources"))
	assert.Check(t, cmp.Contains(zarf("tools", "kubectl", "--help"), "Update the annotations on a resource"))
	entries, err := os.ReadDir(home)
	assert.NilError(t, err)
	assert.Check(t, cmp.Len(entries, 1))
}
