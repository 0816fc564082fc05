// Package flagtest holds a module's rendered commands and its parameters to zarf's real command tree.
package flagtest

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/zarf-dev/zarf/src/cmd"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// managed are the flags that the runtime sets for every command.
var managed = map[string]string{
	"confirm":    "a module never prompts",
	"features":   "set through zarf_config",
	"log-format": "the log is parsed, so its format is fixed",
	"log-level":  "the debug log holds secrets",
	"no-color":   "the log is parsed",
	"tmpdir":     "zarf gets a private folder under the tmpdir parameter",
}

// Parse parses the child's arguments as zarf would, and returns the command that they reach.
func Parse(t *testing.T, command *zarfcli.Command) *cobra.Command {
	t.Helper()
	found, rest, err := cmd.NewZarfCommand().Find(command.Argv())
	assert.NilError(t, err)
	assert.NilError(t, found.ParseFlags(rest))
	assert.NilError(t, found.ValidateArgs(found.Flags().Args()))
	assert.NilError(t, found.ValidateFlagGroups())
	return found
}

// Covers fails for each flag of the command that is not deprecated, not offered by a parameter of the schema P, and not
// in leftOut with a reason. A parameter offers the flag in its `flag` tag, or else the flag of its own name.
// It also fails for a `flag` tag that zarf does not know, and for a secret that would not reach the child.
func Covers[P any](t *testing.T, command *cobra.Command, leftOut map[string]string) {
	t.Helper()
	known := maps.Clone(managed)
	for name, reason := range leftOut {
		assert.Check(t, command.Flag(name) != nil && reason != "",
			"--%s is left out, but zarf lacks it or it has no reason", name)
		known[name] = reason
	}
	for _, field := range params.Fields(reflect.TypeFor[P]()) {
		known[strings.ReplaceAll(field.Name, "_", "-")] = field.Name
		if flag := field.Tag.Get("flag"); flag != "" {
			known[flag] = field.Name
			assert.Check(t, command.Flag(flag) != nil, "%s: zarf has no --%s", field.Name, flag)
			assert.Check(t, !field.Secret || field.Tag.Get("config") != "", "the secret %s has no config key",
				field.Name)
		}
	}
	check := func(flag *pflag.Flag) {
		assert.Check(t, flag.Deprecated != "" || known[flag.Name] != "",
			"zarf has --%s: offer it, or leave it out with a reason", flag.Name)
	}
	command.LocalFlags().VisitAll(check)
	command.InheritedFlags().VisitAll(check)
}
