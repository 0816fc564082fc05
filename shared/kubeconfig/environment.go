package kubeconfig

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// withEnvironment replaces what the files gave when the environment names a cluster of its own.
func withEnvironment(env environ.Env, fromFiles *api.Config, filesErr error, context *string) (*api.Config, error) {
	if host := env.Get("K8S_AUTH_HOST"); host != "" {
		if *context != "" {
			return nil, fmt.Errorf("context asks for %q, and K8S_AUTH_HOST names a cluster of its own; "+
				"set the kubeconfig parameter too, or leave context out", *context)
		}
		// Starting afresh keeps another cluster's credentials from being sent to this host.
		if !strings.Contains(host, "://") {
			host = "https://" + host
		}
		return single("environment", &api.Cluster{Server: host}, &api.AuthInfo{}), nil
	}
	*context = cmp.Or(*context, env.Get("K8S_AUTH_CONTEXT"))
	named := env.Get("KUBECONFIG") != "" || env.Get("K8S_AUTH_KUBECONFIG") != "" || *context != ""
	if errors.Is(filesErr, ErrNotFound) && !named {
		if pod, err := rest.InClusterConfig(); err == nil {
			cluster := &api.Cluster{Server: pod.Host, CertificateAuthority: pod.CAFile}
			return single("in-cluster", cluster, &api.AuthInfo{TokenFile: pod.BearerTokenFile}), nil
		}
	}
	return fromFiles, filesErr
}

func single(name string, cluster *api.Cluster, user *api.AuthInfo) *api.Config {
	config := api.NewConfig()
	config.Clusters[name] = cluster
	config.AuthInfos[name] = user
	config.Contexts[name] = &api.Context{Cluster: name, AuthInfo: name}
	config.CurrentContext = name
	return config
}

// overrideFromEnvironment applies the variables that kubernetes.core reads and AWX's Kubernetes credential sets.
func overrideFromEnvironment(env environ.Env, config *api.Config) error {
	context := config.Contexts[config.CurrentContext]
	cluster := config.Clusters[context.Cluster]
	if token := strings.TrimSpace(env.Get("K8S_AUTH_API_KEY")); token != "" {
		config.AuthInfos[context.AuthInfo] = &api.AuthInfo{Token: token}
	} else if cert := env.Get("K8S_AUTH_CERT_FILE"); cert != "" {
		config.AuthInfos[context.AuthInfo] = &api.AuthInfo{
			ClientCertificate: env.Abs(cert), ClientKey: env.Abs(env.Get("K8S_AUTH_KEY_FILE")),
		}
	}
	if authority := env.Get("K8S_AUTH_SSL_CA_CERT"); authority != "" {
		cluster.CertificateAuthority = env.Abs(authority)
		cluster.CertificateAuthorityData = nil
	}
	if setting := env.Get("K8S_AUTH_VERIFY_SSL"); setting != "" {
		verify, err := params.Bool(setting)
		if err != nil {
			return fmt.Errorf("K8S_AUTH_VERIFY_SSL: %w", err)
		}
		cluster.InsecureSkipTLSVerify = !verify
		if !verify {
			cluster.CertificateAuthority, cluster.CertificateAuthorityData = "", nil
		}
	}
	return nil
}
