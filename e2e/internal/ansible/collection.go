package ansible

import (
	"os"
	"path/filepath"
	"sync"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const multicall = "zarf_multicall"

var (
	binaries    sync.Map // A *suite.Once[string] for each program.
	collections suite.Once[string]
)

// Binary returns the path of a program, such as "zarf_init" or "zarf_multicall", which it links if that is not current.
func Binary(t suite.T, program string) string {
	t.Helper()
	once, _ := binaries.LoadOrStore(program, &suite.Once[string]{})
	return once.(*suite.Once[string]).Get(func() string {
		commands, err := filepath.Glob(tools.Root("modules/*/cmd", program))
		assert.NilError(t, err)
		assert.Assert(t, len(commands) == 1, "no module has the program %s", program)
		path := tools.Root("dist/bin", program)
		defer tools.Lock(t, filepath.Dir(path))()
		tools.Go(t, "build", "-ldflags=-s -w -funcalign=16", "-o", path, commands[0])
		return path
	})
}

// onlyMulticall says whether that program runs every module, which saves a link for each.
func onlyMulticall() bool { return os.Getenv("E2E_SEPARATE") != "1" }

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
