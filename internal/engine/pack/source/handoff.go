package source

import (
	"archive/tar"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// systemBundles are where distributions keep their certificate authorities.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
	"/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
}

// Show adds the source and its options to a command, as an operator would type them. It costs nothing.
func (o *Options) Show(command *zarfcli.Command, ref string) {
	command.Arg(ref)
	command.AddParams(o)
	if pemfile.IsText(o.PublicKey) {
		// An operator would save it first.
		command.ShowFlag("key", "cosign.pub")
	}
	if o.architecture() != "" {
		command.Flag("architecture", o.architecture())
	}
	if argv := command.Argv(); o.sum() != "" && argv[0] != "init" &&
		!slices.Equal(argv[:2], []string{"package", "remove"}) {
		command.ShowFlag("shasum", o.sum())
	}
}

// Handoff is Show, and also gives zarf the very package that was opened, with the trust and login that it needs.
// Call it after Check, and after the command's own AddParams.
func (p *Package) Handoff(ctx context.Context, command *zarfcli.Command) error {
	p.opts.Show(command, p.Ref)
	for flag, clean := range map[string]string{"key": p.trust.key, "trusted-root": p.trust.trustedRoot} {
		command.PassFlag(flag)
		if clean != "" {
			command.PassFlag(flag, clean)
		}
	}
	if err := p.PassAuthorities(command); err != nil {
		return err
	}
	if p.opts.Bundled != nil && command.Argv()[0] != "init" {
		return p.passDefinition(command)
	}
	// zarf init ignores the options for plain HTTP and TLS while it loads a package.
	if registry, ok := p.origin.(*registryPackage); ok && command.Argv()[0] != "init" {
		return registry.pass(command)
	}
	path, err := p.Tarball(ctx)
	command.PassArg(path)
	return err
}

// Tarball returns a local archive of the whole package, staging one if need be. It may be the user's own file.
func (p *Package) Tarball(ctx context.Context) (string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	path, err := p.origin.tarball(ctx, p)
	return path, p.describe(err)
}

// stageFiles writes an archive of the package's files, each proved.
func (p *Package) stageFiles(ctx context.Context) (string, error) {
	staged, err := stagingPath(p.task, p.found)
	if err != nil {
		return "", err
	}
	err = create(staged, func(file io.Writer) error {
		archive := tar.NewWriter(file)
		err := p.read(ctx, slices.Sorted(maps.Keys(p.found.Files)), func(name string, content io.Reader) error {
			err := archive.WriteHeader(&tar.Header{Name: name, Size: p.found.Files[name].Size, Mode: privateFile})
			if err != nil {
				return err
			}
			return copyAll(archive, content)
		})
		if err != nil {
			return err
		}
		return archive.Close()
	})
	if err != nil {
		return "", err
	}
	return staged, nil
}

// PassAuthorities has zarf trust the task's ca_file.
// It keeps the system's beside it, as SSL_CERT_FILE replaces them for a package's actions too.
func (p *Package) PassAuthorities(command *zarfcli.Command) error {
	if p.trust.authorities == nil {
		return nil
	}
	bundle := p.trust.authorities
	for _, path := range slices.Concat([]string{p.task.Env.Abs(p.task.Env.Get("SSL_CERT_FILE"))}, systemBundles) {
		if system, err := os.ReadFile(path); err == nil {
			bundle = slices.Concat(bundle, system)
			break
		}
	}
	path, err := privateCopy(p.task, "authorities.pem", bundle)
	command.Env("SSL_CERT_FILE", path)
	return err
}

func (r *registryPackage) pass(command *zarfcli.Command) error {
	command.PassArg(r.pinned())
	folder, err := r.privateCache()
	if err != nil {
		return err
	}
	command.PassFlag("cache", folder)
	if r.opts.OCIUsername == "" {
		return nil
	}
	login := base64.StdEncoding.EncodeToString([]byte(r.opts.OCIUsername + ":" + r.opts.OCIPassword))
	server := credentials.ServerAddressFromHostname(r.repository.Reference.Host())
	config, err := json.Marshal(map[string]any{"auths": map[string]any{server: map[string]string{"auth": login}}})
	if err != nil {
		return err
	}
	path, err := privateCopy(r.task, "config.json", config)
	command.Env("DOCKER_CONFIG", filepath.Dir(path))
	return err
}
