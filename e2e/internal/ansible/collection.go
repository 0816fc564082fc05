package ansible

import (
	"os"
	"path/filepath"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const multicall = "zarf_multicall"

var binaries, collections suite.Once[string]

// Binary returns the path of a built program, such as "zarf_init" or "zarf_info". With E2E_MULTICALL=1 only the multicall
// binary is linked, and it stands in for all.
func Binary(t suite.T, program string) string {
	t.Helper()
	if onlyMulticall() {
		program = multicall
	}
	return filepath.Join(binaries.Get(func() string { return build(t) }), program)
}

func onlyMulticall() bool { return os.Getenv("E2E_MULTICALL") == "1" }

// build relies on the go command to link only what has changed.
func build(t suite.T) string {
	t.Helper()
	pattern := "modules/*/cmd/*"
	if onlyMulticall() {
		pattern = "modules/multicall/cmd/" + multicall
	}
	commands, err := filepath.Glob(tools.Root(pattern))
	assert.NilError(t, err)
	dir := tools.Root("dist/bin")
	defer tools.Lock(t, dir)()
	tools.Go(t, append([]string{"build", "-ldflags=-s -w", "-o", dir + "/"}, commands...)...)
	return dir
}

// CollectionsPath returns the ANSIBLE_COLLECTIONS_PATH under which this checkout's collection is installed for the run.
func CollectionsPath(t suite.T) string {
	t.Helper()
	return collections.Get(func() string {
		dir := filepath.Join(os.TempDir(), "collections")
		args := []string{"run", "./tools/cmd/collection", "install", dir}
		commands, err := filepath.Glob(tools.Root("modules/*/cmd/*"))
		assert.NilError(t, err)
		for _, command := range commands {
			if program := filepath.Base(command); (program == multicall) == onlyMulticall() {
				args = append(args, Binary(t, program))
			}
		}
		tools.Go(t, args...)
		return dir
	})
}
