package kubeconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// SignedBy narrows a source to the one cluster whose certificate authority is in a file, whatever its current context.
// While that file does not exist, or no context is of that cluster, Load's error is ErrNotFound.
func (s Source) SignedBy(authorityFile string) Source {
	s.authority = authorityFile
	return s
}

// loadSigned prefers the chosen context among those of the cluster.
func (s Source) loadSigned(context string) (*api.Config, error) {
	authority, err := os.ReadFile(s.authority)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: this host has no cluster yet, as %s does not exist", ErrNotFound, s.authority)
	} else if err != nil {
		return nil, fmt.Errorf("cannot tell which cluster is this host's: %w; use become", err)
	}
	config, err := s.read()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat([]string{context, config.CurrentContext},
		slices.Sorted(maps.Keys(config.Contexts))) {
		if candidate := config.Contexts[name]; candidate != nil &&
			Trusts(config.Clusters[candidate.Cluster], authority) {
			config.CurrentContext = name
			return config, nil
		}
	}
	return nil, fmt.Errorf("%w: no context is of the cluster that %s signs", ErrNotFound, s.authority)
}

// Trusts reports whether a cluster's entry has the certificate authority that a PEM text starts with.
// Those after it are its parents, which other clusters may share.
func Trusts(cluster *api.Cluster, authority []byte) bool {
	wanted, err := cert.ParseCertsPEM(authority)
	if err != nil || cluster == nil {
		return false
	}
	trusted, err := cert.ParseCertsPEM(cluster.CertificateAuthorityData)
	if cluster.CertificateAuthority != "" {
		trusted, err = cert.CertsFromFile(cluster.CertificateAuthority)
	}
	return err == nil && slices.ContainsFunc(trusted, wanted[0].Equal)
}
