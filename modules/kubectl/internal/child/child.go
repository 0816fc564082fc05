// Package child runs kubectl in a copy of this program, where its exits and its global state can do no harm,
// and reports each write that it sends to the cluster.
package child

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // The OIDC provider, which kubectl links too.
	"k8s.io/client-go/rest"
	"k8s.io/component-base/logs"
	kubectlcmd "k8s.io/kubectl/pkg/cmd"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/zarf-ansible/zarf-ansible/internal/base/linkedkubectl"
	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const (
	// Name is the argv[0] under which the program is this child.
	Name = "kubectl"
	// marker is the child's whole command line: kubectl's arguments can hold secrets, so they come through a pipe.
	marker = "--orders-on-pipe"

	ordersDescriptor = 3
	writesDescriptor = 4

	// These are kubectl's own limits for discovery.
	discoveryBurst = 300
	discoveryQPS   = 50
)

// Orders say what the child is to do.
type Orders struct {
	Args []string
	// Kubeconfig is the value of KUBECONFIG. It is empty when Args name a kubeconfig.
	Kubeconfig string
	// Observe reports every write.
	Observe bool
	// DryRun, with Observe, refuses any write that is not a server dry run.
	DryRun bool
	// OwnTimeout leaves the deadline of requests to --request-timeout.
	OwnTimeout bool
	// NoCluster, if set, is the error for every request. Without it, kubectl falls back on localhost:8080.
	NoCluster string
}

// Tree returns kubectl's commands, with no plugins, and no kuberc aliases or defaults that would change their meaning.
func Tree(streams genericiooptions.IOStreams, wrap func(*rest.Config) *rest.Config) *cobra.Command {
	flags := genericclioptions.NewConfigFlags(true).WithDeprecatedPasswordFlag().
		WithDiscoveryBurst(discoveryBurst).WithDiscoveryQPS(discoveryQPS).WithWarningPrinter(streams).
		WithWrapConfigFn(wrap)
	root := kubectlcmd.NewKubectlCommand(kubectlcmd.KubectlOptions{ConfigFlags: flags, IOStreams: streams})
	root.SilenceErrors, root.SilenceUsage = true, true
	logs.AddFlags(root.PersistentFlags())
	root.InitDefaultHelpCmd()
	if preferences, _, err := root.Find([]string{"kuberc"}); err == nil {
		root.RemoveCommand(preferences)
	}
	return root
}

// Main is the child's main function.
func Main() int {
	if !slices.Equal(os.Args[1:], []string{marker}) {
		fmt.Fprintln(os.Stderr,
			"This is the program of airgap.zarf.zarf_kubectl, and not kubectl itself. Give it back its own name.")
		return 1
	}
	cmdutil.CheckErr(obey())
	return 0
}

func obey() error {
	syscall.CloseOnExec(ordersDescriptor)
	syscall.CloseOnExec(writesDescriptor)
	pipe := os.NewFile(ordersDescriptor, "orders")
	var orders Orders
	if err := json.NewDecoder(pipe).Decode(&orders); err != nil {
		return err
	}
	if err := os.Setenv("KUBECONFIG", orders.Kubeconfig); err != nil {
		return err
	}
	go func() {
		// The parent holds the pipe open for as long as it lives.
		_, _ = io.Copy(io.Discard, pipe)
		os.Exit(1)
	}()

	log := &writeLog{encoder: json.NewEncoder(os.NewFile(writesDescriptor, "writes"))}
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	// kubectl fetches a --filename that is a URL with the default client.
	http.DefaultClient.Transport = new(stall.Guard).Wrap(http.DefaultTransport)
	var guard stall.Guard
	root := Tree(streams, func(config *rest.Config) *rest.Config {
		if !orders.OwnTimeout {
			config.Wrap(guard.Wrap)
		}
		if orders.Observe {
			config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
		}
		if orders.Observe || orders.NoCluster != "" {
			config.Wrap(func(next http.RoundTripper) http.RoundTripper {
				return &observer{next: next, orders: orders, log: log}
			})
		}
		return config
	})
	linkedkubectl.SetVersion()
	os.Args = append([]string{Name}, orders.Args...)
	return root.Execute()
}
