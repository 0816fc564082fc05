package credentials

import (
	"slices"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

// enterAndRun takes the folder as $0. A user may be unable to enter the folder that it was started in, as after sudo.
const enterAndRun = `cd "$0" 2>/dev/null; exec "$@"`

// privateInChildren are the variables that a child gets other values of, and by which a plugin may find its cache.
var privateInChildren = []string{"KUBECACHEDIR", "KUBECONFIG", "TMPDIR"}

// withHome gives a plugin the home that the task's children have, where HOME is not set.
func withHome(plugin *api.ExecConfig, env environ.Env) *api.ExecConfig {
	plugin = plugin.DeepCopy()
	if home, err := env.UsableHome(); err == nil {
		plugin.Env = slices.Insert(plugin.Env, 0, api.ExecEnvVar{Name: "HOME", Value: home})
	}
	return plugin
}

// asInTheTask has a child run a plugin in the folder and with the variables in which this process
// does, so that both use one cache.
func asInTheTask(plugin *api.ExecConfig, env environ.Env) *api.ExecConfig {
	plugin = withHome(plugin, env)
	for _, name := range privateInChildren {
		// The kubeconfig's own variables come later, and win.
		plugin.Env = slices.Insert(plugin.Env, 0, api.ExecEnvVar{Name: name, Value: env.Get(name)})
	}
	plugin.Args = slices.Concat([]string{"-c", enterAndRun, environ.Env{}.Dir(), plugin.Command}, plugin.Args)
	plugin.Command = "/bin/sh"
	return plugin
}
