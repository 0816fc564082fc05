package source

import (
	"fmt"
	"path/filepath"
	"strings"

	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

// parseReference knows the short names that zarf accepts for registries. zarf's own client needs the process's HOME.
func parseReference(address string) (registry.Reference, error) {
	reference, err := registry.ParseReference(strings.TrimPrefix(address, ociScheme))
	switch reference.Registry {
	case "docker.io":
		reference.Registry = reference.Host()
	case "defenseunicorns", "🦄":
		reference.Registry, reference.Repository = "ghcr.io", "defenseunicorns/packages/"+reference.Repository
	}
	return reference, err
}

// dockerLogins are those in the task's Docker config. A user with no home has none.
func dockerLogins(env environ.Env) (auth.CredentialFunc, error) {
	folder := env.Get("DOCKER_CONFIG")
	if home, err := env.UsableHome(); folder == "" && err == nil {
		folder = filepath.Join(home, ".docker")
	}
	if folder == "" {
		return nil, nil
	}
	store, err := credentials.NewStore(filepath.Join(env.Abs(folder), "config.json"), credentials.StoreOptions{})
	if err != nil {
		return nil, fmt.Errorf("the Docker config cannot be used: %w; correct it, or set %s", err, registryLogin)
	}
	return credentials.Credential(store), nil
}
