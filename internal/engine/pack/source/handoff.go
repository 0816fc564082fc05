package source

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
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
	if err := p.passTrust(command); err != nil {
		return err
	}
	if registry, ok := p.origin.(*registryPackage); ok {
		return registry.pass(command)
	}
	path, err := p.Tarball(ctx)
	command.PassArg(path)
	return err
}

func (p *Package) passTrust(command *zarfcli.Command) error {
	p.opts.Show(command, p.Ref)
	for flag, clean := range map[string]string{"key": p.trust.key, "trusted-root": p.trust.trustedRoot} {
		command.PassFlag(flag)
		if clean != "" {
			command.PassFlag(flag, clean)
		}
	}
	return p.PassAuthorities(command)
}

// HandoffPart is Handoff for a command that reads only the definition and the archives of these components.
// zarf's commands unpack all of a package and load no partial one, so this makes a package of what has been verified.
func (p *Package) HandoffPart(
	ctx context.Context, command *zarfcli.Command, components ...v1alpha1.ZarfComponent,
) error {
	if err := p.passTrust(command); err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	names := p.archivesOf(components)
	var checksums []byte
	for _, name := range names {
		checksums = fmt.Appendln(checksums, p.sumOf(name), name)
	}
	bare := p.Definition
	bare.Metadata.AggregateChecksum = sumOf(checksums)
	bare.Build.Signed = nil
	bare.Values = v1alpha1.ZarfValues{}
	definition, err := json.Marshal(bare)
	if err != nil {
		return err
	}
	path, err := p.stage(ctx, names, map[string][]byte{layout.ZarfYAML: definition, layout.Checksums: checksums})
	command.PassArg(path)
	command.PassFlag("verify", "never")
	return p.describe(err)
}

// Tarball returns a local archive of the whole package, staging one if need be. It may be the user's own file.
func (p *Package) Tarball(ctx context.Context) (string, error) {
	p.content.Lock()
	defer p.content.Unlock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	path, err := p.origin.tarball(ctx, p)
	return path, p.describe(err)
}

// stageFiles writes an archive of all the package's files.
func (p *Package) stageFiles(ctx context.Context) (string, error) {
	return p.stage(ctx, slices.Sorted(maps.Keys(p.found.Files)), nil)
}

// stage writes an archive of some texts, which are by name, and of the named files, each proved.
func (p *Package) stage(ctx context.Context, names []string, texts map[string][]byte) (string, error) {
	folder, err := p.task.TempDir("staged")
	if err != nil {
		return "", err
	}
	staged := filepath.Join(folder, "package.tar")
	err = create(staged, func(file io.Writer) error {
		archive := tar.NewWriter(file)
		add := func(name string, size int64, content io.Reader) error {
			if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: privateFile}); err != nil {
				return err
			}
			return copyAll(archive, content)
		}
		for name, text := range texts {
			if err := add(name, int64(len(text)), bytes.NewReader(text)); err != nil {
				return err
			}
		}
		err := p.read(ctx, names, func(name string, content io.Reader) error {
			return add(name, p.found.Files[name].Size, content)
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
