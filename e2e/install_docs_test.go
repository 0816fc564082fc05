package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestAnsibleDocRendersEveryModuleAndRole(t *testing.T) {
	t.Parallel()
	var roles []string
	for _, path := range remoteGlob(t, tools.Root("collection/roles/*")) {
		roles = append(roles, filepath.Base(path))
	}
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		for kind, names := range map[string][]string{"module": installModules(t), "role": roles} {
			args := []string{"--type=" + kind}
			for _, name := range names {
				args = append(args, "airgap.zarf."+name)
			}
			output := tools.Run(t, ansible.Command(t, "ansible-doc", args, core, ansible.Env("ANSIBLE_NOCOLOR=1")))
			text := strings.ToLower(output.OK(t))
			assert.Assert(t, !strings.Contains(output.Stderr, "airgap"), output.Stderr)
			for _, name := range args[1:] {
				assert.Check(t, is.Regexp(`(?m)^> .*`+name+`\b`, text))
			}
			assert.Equal(t, strings.Count(text, "docs/readme.md"), len(names), "each page must say where the manual is")
			if kind == "module" {
				assert.Equal(t, strings.Count(text, "\nexamples:"), len(names))
				assert.Equal(t, strings.Count(text, "\nreturn values:"), len(names))
			}
		}
	})
}

// hasTheManual holds an installed collection's manual to the repository's.
func (s installSite) hasTheManual(t *testing.T) {
	t.Helper()
	for _, name := range []string{"docs/README.md", "docs/guides", "docs/reference", "examples", "schema"} {
		tools.Run(t, tools.Command("diff", "--recursive", tools.Root(name), s.file(name))).OK(t)
	}
}

// The other checks install their tools from PyPI first, so they cannot run with no network.
var installOfflineSanity = []string{
	"action-plugin-docs", "compile", "empty-init", "ignores", "line-endings", "no-assert", "no-get-exception",
	"no-illegal-filenames", "no-smart-quotes", "replace-urlopen", "shebang", "symlinks", "use-argspec-type-path", "use-compat-six",
}

func TestAnsibleTestSanity(t *testing.T) {
	t.Parallel()
	folder := tools.Go(t, "run", "./tools/cmd/collection", "install", t.TempDir())
	python := tools.Path("conda/ansible/bin/python3")
	offline := func(args ...string) tools.Output {
		command := tools.Command("unshare", append([]string{"--net"}, args...)...)
		command.Dir = folder
		command.Env = append(tools.Environment(t), "HOME="+t.TempDir(), "PATH="+filepath.Dir(python)+":/usr/bin:/bin")
		return tools.Run(t, command)
	}
	version := strings.TrimSpace(offline(python, "-c", "import sysconfig; print(sysconfig.get_python_version())").OK(t))
	args := []string{"ansible-test", "sanity", "--local", "--python=" + version}
	for _, name := range installOfflineSanity {
		args = append(args, "--test="+name)
	}
	output := offline(args...)
	output.OK(t)
	for _, name := range installOfflineSanity {
		assert.Check(t, is.Contains(output.Stdout+output.Stderr, `Running sanity test "`+name+`"`))
	}
	assert.Check(t, !strings.Contains(output.Stdout+output.Stderr, "Skipping"), output.Stdout+output.Stderr)

	// The pinned tools hold what these checks depend on, so their own programs can run. Each prints a line for each fault.
	const sanity = "/ansible_test/_util/controller/sanity/"
	packages := remoteGlob(t, tools.Path("conda/ansible/lib/python3.*/site-packages"))[0]
	assert.Equal(t, offline(python, packages+sanity+"code-smell/runtime-metadata.py", "meta/runtime.yml").OK(t), "")
	ignored := regexp.MustCompile(`(?m)^[EW]\d+$`).FindAllString(tools.ReadFile(t, packages+sanity+"pep8/current-ignore.txt"), -1)
	offline(python, "-m", "pycodestyle", "--max-line-length=160", "--config=/dev/null", "--ignore="+strings.Join(ignored, ","), "plugins").OK(t)
	const lintYAML = `find . -name '*.yml' -o -name '*.yaml' -o -path './plugins/*.py' | cut -c3- | "$@"`
	assert.Check(t, is.Contains(offline("sh", "-c", lintYAML, "-", python, packages+sanity+"yamllint/yamllinter.py").OK(t), `"messages": []`))

	// Only the oldest core's validate-modules does without antsibull's parser.
	oldest, borrowed := tools.Path("debian/ansible/usr/lib/python3/dist-packages"), t.TempDir()
	assert.NilError(t, os.Symlink(filepath.Join(packages, "voluptuous"), filepath.Join(borrowed, "voluptuous")))
	validate := []string{
		"env", "PYTHONPATH=" + oldest + ":" + borrowed, "ANSIBLE_COLLECTIONS_PATH=" + filepath.Join(folder, "../../.."),
		"/usr/bin/python3", oldest + sanity + "validate-modules/validate.py", "--arg-spec", "--collection=ansible_collections/airgap/zarf",
	}
	var want []string
	for _, name := range installModules(t) {
		validate = append(validate, "plugins/modules/"+name+".py")
		want = append(want, "Emissing-gplv3-license")
	}
	report := offline(validate...)
	assert.Assert(t, is.DeepEqual(regexp.MustCompile(`\bE[a-z0-9]+-[\w-]+`).FindAllString(report.Stdout, -1), want), report.Stdout+report.Stderr)
}
