package findings

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/cmd"
	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/packager/actions"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/template"
	"github.com/zarf-dev/zarf/src/pkg/utils"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// Importing zarf's cmd package has built the first tree.
func TestFindingSecondCommandTreeInheritsDefaults(t *testing.T) {
	tree := cmd.NewZarfCommand()
	for _, leak := range []struct{ command, flag, value string }{
		{"init", "git-push-username", state.ZarfGitPushUser},
		{"init", "registry-push-username", state.ZarfRegistryPushUser},
		{"tools update-creds git", "git-push-username", state.ZarfGitPushUser},
		{"tools update-creds registry", "registry-push-username", state.ZarfRegistryPushUser},
	} {
		command, _, err := tree.Find(strings.Fields(leak.command))
		assert.NilError(t, err)
		assert.Check(t, is.Equal(command.Flag(leak.flag).DefValue, leak.value), "%s --%s", leak.command, leak.flag)
	}
}

func TestFindingActionsCannotBeGivenAZarf(t *testing.T) {
	work, onPath := t.TempDir(), t.TempDir()
	for dir, answer := range map[string]string{work: "beside", onPath: "PATH"} {
		assert.NilError(t, os.WriteFile(filepath.Join(dir, "zarf"), []byte("#!/bin/sh\nprintf "+answer+" >answer\n"), 0o755))
	}
	t.Setenv("PATH", onPath+string(os.PathListSeparator)+os.Getenv("PATH"))
	action := []v1alpha1.ZarfComponentAction{{Cmd: "./zarf version"}}
	assert.NilError(t, actions.Run(t.Context(), work, v1alpha1.ZarfComponentActionDefaults{}, action, nil, nil, template.StateAccess{}))
	answer, err := os.ReadFile(filepath.Join(work, "answer"))
	assert.NilError(t, err)
	assert.Equal(t, string(answer), "PATH")

	config.ActionsUseSystemZarf = false
	t.Cleanup(func() { config.ActionsUseSystemZarf = true })
	chosen, err := utils.GetFinalExecutableCommand()
	assert.NilError(t, err)
	self, err := utils.GetFinalExecutablePath()
	assert.NilError(t, err)
	assert.Equal(t, chosen, self)

	// The cure is a new setting, which only the source can show to be absent.
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-find", "-f", "{{.Dir}}", "github.com/zarf-dev/zarf/src/config").Output()
	assert.NilError(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "config.go"))
	assert.NilError(t, err)
	settings := regexp.MustCompile(`(?m)^\tActions\w+`).FindAllString(string(source), -1)
	assert.DeepEqual(t, settings, []string{"\tActionsUseSystemZarf", "\tActionsCommandZarfPrefix"})
}

// zarf tools update-creds stores what state.Merge makes of its flags.
func TestFindingUpdateCredsRegeneratesOmittedPasswords(t *testing.T) {
	old := &state.State{
		RegistryInfo: state.RegistryInfo{RegistryMode: state.RegistryModeNodePort, PushPassword: "old", PullPassword: "in use"},
		GitServer:    state.GitServerInfo{Address: state.ZarfInClusterGitServiceURL, PushPassword: "old", PullPassword: "in use"},
	}
	merged, err := state.Merge(old, state.MergeOptions{
		RegistryInfo: state.RegistryInfo{PushPassword: "new"},
		GitServer:    state.GitServerInfo{PushPassword: "new"},
		Services:     state.NewServiceSet(state.RegistryKey, state.GitKey),
	})
	assert.NilError(t, err)
	assert.Equal(t, merged.RegistryInfo.PushPassword, "new")
	assert.Equal(t, merged.GitServer.PushPassword, "new")
	for _, pull := range []string{merged.RegistryInfo.PullPassword, merged.GitServer.PullPassword} {
		assert.Check(t, pull != "in use" && len(pull) == state.ZarfGeneratedPasswordLen, "the pull password is %q", pull)
	}
}
