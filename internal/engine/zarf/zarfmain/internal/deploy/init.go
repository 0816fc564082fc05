package deploy

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zarf-dev/zarf/src/pkg/packager"
	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
)

type body = func(*cobra.Command, []string) error

// initBody keeps the checks of zarf init, which are not exported and all come before it loads the package:
// it runs zarf's own body on a package that cannot exist, and goes on only if that is all that was wrong.
func initBody(zarfs body, request *deployoptions.Request) body {
	return func(command *cobra.Command, args []string) error {
		// In any tree but zarf's first, these have another command's defaults: see findings/viper-defaults.
		for _, name := range []string{"git-push-username", "registry-push-username"} {
			if flag := command.Flag(name); !flag.Changed {
				if err := flag.Value.Set(""); err != nil {
					return err
				}
			}
		}
		if err := zarfs(command, []string{os.DevNull + "/init.tar"}); err == nil ||
			!strings.HasPrefix(err.Error(), "unable to load package") {
			return cmp.Or(err, errors.New("internal error: zarf init ran with no package"))
		}
		return run(command, args, request, addInitOptions)
	}
}

func addInitOptions(given *flags, options *packager.DeployOptions) {
	options.GitServer = state.GitServerInfo{
		Address:      given.text("git-url"),
		PushUsername: given.text("git-push-username"), PushPassword: given.text("git-push-password"),
		PullUsername: given.text("git-pull-username"), PullPassword: given.text("git-pull-password"),
	}
	options.RegistryInfo = state.RegistryInfo{
		Address: given.text("registry-url"), Port: given.number("registry-port"), Secret: given.text("registry-secret"),
		RegistryMode: state.RegistryMode(given.text("registry-mode")),
		PushUsername: given.text("registry-push-username"), PushPassword: given.text("registry-push-password"),
		PullUsername: given.text("registry-pull-username"), PullPassword: given.text("registry-pull-password"),
	}
	options.ArtifactServer = state.ArtifactServerInfo{
		Address: given.text("artifact-url"), PushUsername: given.text("artifact-push-username"),
		PushToken: given.text("artifact-push-token"),
	}
	options.StorageClass = given.text("storage-class")
	options.AgentMutationPolicy = state.MutationPolicy(given.text("agent-mutation-policy"))
	options.InjectorPort = given.number("injector-port")
	options.InjectorImage = given.text("injector-image")
	if given.text("agent-tls-ca") != "" {
		file := func(flag string) []byte { return read(given, os.ReadFile, given.text(flag)) }
		options.AgentTLS = &pki.GeneratedPKI{
			CA: file("agent-tls-ca"), Cert: file("agent-tls-cert"), Key: file("agent-tls-key"),
		}
	}
}
