package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// remoteVersionTask is a task that needs no cluster. more is YAML to go among its parameters.
func remoteVersionTask(name, more string) string {
	return fmt.Sprintf("- name: %s\n  airgap.zarf.zarf_kubectl: {args: [version, --client], %s}\n  ignore_errors: true\n", name, more)
}

// remoteOwnCollection installs a collection that a test may change. It returns the option to use it, and its binary.
func remoteOwnCollection(t *testing.T) (option ansible.Option, binary string) {
	t.Helper()
	path, built := t.TempDir(), ansible.Binary(t, "zarf_kubectl")
	folder := tools.Go(t, "run", "./tools/cmd/collection", "install", path, built)
	found := remoteGlob(t, filepath.Join(folder, "bin/*", filepath.Base(built)))
	assert.Assert(t, is.Len(found, 1))
	return ansible.Env("ANSIBLE_COLLECTIONS_PATH=" + path), found[0]
}

// remoteReplace puts another build in the place of a binary, which may be a hard link to the shared one.
func remoteReplace(t *testing.T, binary string, mode os.FileMode) {
	t.Helper()
	content := tools.ReadFile(t, binary)
	assert.NilError(t, errors.Join(os.Remove(binary), os.WriteFile(binary, []byte(content+"more"), mode)))
}

func TestRemoteCache(t *testing.T) {
	t.Parallel()
	host := server.NewHost(t)
	collection, binary := remoteOwnCollection(t)
	cached := func() []string { return remoteGlob(t, host.Home("operator", ".cache/zarf-ansible-*/*")) }
	sessionsOfOneTask := func() [2]int {
		commands, transfers := host.Sessions(t)
		ansible.Tasks(t, remoteVersionTask("run", ""), collection, ansible.Inventory(host.Inventory("node"))).Task(t, "run").Is(t, ansible.OK)
		moreCommands, moreTransfers := host.Sessions(t)
		return [2]int{moreCommands - commands, moreTransfers - transfers}
	}
	assert.Equal(t, sessionsOfOneTask()[1], 1, "the first task uploads")
	first := cached()
	// A task that lasts a second also asks for progress, which a busy machine can bring about.
	again := sessionsOfOneTask()
	assert.Assert(t, again[0] <= 2 && again[1] == 0, "commands and transfers: %v", again)

	assert.NilError(t, os.Truncate(first[0], 1000))
	assert.Equal(t, sessionsOfOneTask()[1], 1, "a damaged copy is replaced")
	assert.DeepEqual(t, cached(), first)

	// This task waits for its kubeconfig, and then starts a copy of its program, by which time another version has come.
	pipe := host.Path("tmp/pipe")
	assert.NilError(t, errors.Join(syscall.Mkfifo(pipe, 0o644), os.Chmod(pipe, 0o644)))
	running := ansible.Start(t, "- hosts: all\n  gather_facts: false\n  tasks:\n"+
		"  - airgap.zarf.zarf_kubectl: {args: [version, --client], kubeconfig: "+pipe+"}\n", collection, ansible.Inventory(host.Inventory("node")))
	var writer *os.File
	suite.Eventually(t, "the task to open its kubeconfig", func() (err error) {
		assert.Assert(t, !running.Exited(), running.Output(t))
		writer, err = os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return err
	})
	marks := remoteGlob(t, first[0]+".*.use")
	assert.Assert(t, is.Len(marks, 1))
	remoteReplace(t, binary, 0o644)
	assert.Equal(t, sessionsOfOneTask()[1], 1, "a new version, with no execute bit, is uploaded")
	assert.NilError(t, writer.Close())
	running.Wait(t).OK(t)

	older := cached()
	assert.Assert(t, is.Len(older, 2))
	// The task that made the mark has ended. The other upload may be going on, from a machine that shares the home.
	elsewhere := older[0] + ".elsewhere.999999.part"
	tools.WriteFiles(t, "/", map[string]string{marks[0]: "", strings.TrimSuffix(marks[0], "use") + "part": "", elsewhere: ""})
	remoteReplace(t, binary, 0o644)
	sessionsOfOneTask()
	assert.NilError(t, os.Remove(elsewhere))
	assert.Assert(t, len(cached()) == 1 && !slices.Contains(older, cached()[0]), "old versions and leftovers are pruned: %v", cached())

	home := t.TempDir()
	local := func() {
		ansible.Tasks(t, remoteVersionTask("run", ""), collection, ansible.Env("HOME="+home)).Task(t, "run").Is(t, ansible.OK)
	}
	assert.NilError(t, os.Chmod(binary, 0o755))
	local()
	assert.Assert(t, is.Len(remoteGlob(t, home+"/.cache/zarf-ansible-*/zarf_*"), 0), "a local task needs no copy")
	assert.NilError(t, os.Chmod(binary, 0o644))
	local()
	assert.Assert(t, is.Len(remoteGlob(t, home+"/.cache/zarf-ansible-*/zarf_*"), 1))

	platform := filepath.Dir(binary)
	assert.NilError(t, os.Rename(platform, filepath.Join(filepath.Dir(platform), "darwin-arm64")))
	ansible.Tasks(t, remoteVersionTask("run", ""), collection, ansible.Inventory(host.Inventory("node"))).Task(t, "run").
		Is(t, ansible.Failed, "for "+filepath.Base(platform)+", only for darwin-arm64", "airgap.zarf.install_binaries")
}

func TestRemoteHardenedHost(t *testing.T) {
	t.Parallel()
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		host := server.NewHost(t)
		open, installed := host.Path("open to all"), host.Path("opt", "zarf_kubectl")
		assert.NilError(t, errors.Join(os.Mkdir(open, 0o755), os.Chmod(open, 0o777)))
		tools.Run(t, tools.Command("install", "-D", ansible.Binary(t, "zarf_kubectl"), installed)).OK(t)

		run := ansible.Tasks(t, remoteVersionTask("noexec home", "")+
			remoteVersionTask("open folder", "binary_dir: "+open)+
			remoteVersionTask("read-only folder", "binary_dir: "+host.Path("opt"))+
			remoteVersionTask("missing wrapper", "wrapper_binary: zarf_kubectl")+
			remoteVersionTask("wrapper by path", "parameters: {wrapper_binary: "+installed+"}")+
			remoteVersionTask("wrapper on PATH", "wrapper_binary: zarf_kubectl")+"  environment: {PATH: "+host.Path("opt")+"}\n",
			core, ansible.Inventory(host.Inventory("node ansible_user=hardened"+remoteNoPython)))
		run.Task(t, "noexec home").Is(t, ansible.Failed, "noexec", host.Home("hardened"), "binary_dir", "wrapper_binary")
		run.Task(t, "open folder").Is(t, ansible.Failed, "Other users could replace", "binary_dir")
		run.Task(t, "read-only folder").Is(t, ansible.Failed, "Cannot write", "Permission denied")
		run.Task(t, "missing wrapper").Is(t, ansible.Failed, "wrapper_binary: zarf_kubectl is not a program")
		run.Task(t, "wrapper by path").Is(t, ansible.OK)
		run.Task(t, "wrapper on PATH").Is(t, ansible.OK)
		_, transfers := host.Sessions(t)
		assert.Equal(t, transfers, 0)

		// Ansible's own temporary folder stays on the noexec mount.
		chosen := "binary_dir: \"" + host.Path("opt", "it's here") + "\""
		run = ansible.Tasks(t, remoteVersionTask("chosen folder", chosen)+remoteVersionTask("async", chosen)+"  async: 300\n  poll: 1\n",
			core, remoteKubectlOnly(t), ansible.Inventory(host.Inventory("node ansible_user=hardened"+remoteBecome)))
		run.Task(t, "chosen folder").Is(t, ansible.OK)
		run.Task(t, "async").Is(t, ansible.OK)
		assert.Assert(t, len(remoteGlob(t, host.Path("opt", "it's here", "zarf-ansible-0/zarf_*"))) > 0)
	})
}
