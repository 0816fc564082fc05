package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/signing"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// trust holds what a task verifies with. The files are clean private copies, so that zarf reads what we read.
type trust struct {
	key         string
	trustedRoot string
	authorities []byte
}

func loadTrust(task *module.Task, opts *Options) (loaded trust, err error) {
	if opts.CAFile != "" {
		if loaded.authorities, err = pemfile.Certificates(opts.CAFile); err != nil {
			return loaded, fmt.Errorf("ca_file: %w", err)
		}
	}
	if opts.skipsSignature() {
		return loaded, nil
	}
	if IsRemote(opts.PublicKey) && !pemfile.IsText(opts.PublicKey) {
		loaded.key = opts.PublicKey
	} else if loaded.key, err = cleanCopy(task, opts.PublicKey, pemfile.PublicKey); err != nil {
		return loaded, fmt.Errorf("public_key: %w", err)
	}
	if loaded.trustedRoot, err = cleanCopy(task, opts.TrustedRoot, textfile.Read); err != nil {
		return loaded, fmt.Errorf("trusted_root: %w", err)
	}
	return loaded, nil
}

func cleanCopy(task *module.Task, parameter string, read func(string) ([]byte, error)) (string, error) {
	if parameter == "" {
		return "", nil
	}
	content, err := read(parameter)
	if err != nil {
		return "", err
	}
	return privateCopy(task, "trusted", content)
}

func privateCopy(task *module.Task, name string, content []byte) (string, error) {
	folder, err := task.TempDir("trust")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, name)
	return path, writeFile(path, bytes.NewReader(content))
}

func (o *Options) skipsSignature() bool {
	return o.Verify == "never" || o.Verify == "" && isTrue(o.SkipSignatureValidation)
}

var errUnsigned = refusal{
	errors.New("it has no signature, and the task demands one; use a signed package, or set verify to never"),
}

// verifySignature proves the definition before anything parses it. zarf lets a package go unverified when its signature
// is of another kind than the task expects. Whoever alters a package can choose the kind, so here a key or an identity
// always demands proof.
func (p *Package) verifySignature(ctx context.Context) (err error) {
	opts := p.opts
	demanded := opts.Verify == "always" || opts.PublicKey != "" ||
		opts.keyless()
	if !demanded || opts.skipsSignature() {
		return nil
	}
	if p.found.Files[layout.Bundle].Sum+p.found.Files[legacySignature].Sum == "" {
		return errUnsigned
	}
	settings := signing.DefaultVerifyBlobOptions()
	settings.Key = p.trust.key
	settings.CertVerify.CertIdentity = opts.CertificateIdentity
	settings.CertVerify.CertIdentityRegexp = opts.CertificateIdentityRegexp
	settings.CertVerify.CertOidcIssuer = opts.CertificateOIDCIssuer
	settings.CertVerify.CertOidcIssuerRegexp = opts.CertificateOIDCIssuerRegexp
	settings.CommonVerifyOptions.TrustedRootPath = p.trust.trustedRoot
	settings.CommonVerifyOptions.UseSignedTimestamps = isTrue(opts.UseSignedTimestamps)
	settings.CommonVerifyOptions.IgnoreTlog = isTrue(opts.InsecureIgnoreTlog) ||
		opts.InsecureIgnoreTlog == nil && !opts.keyless()
	if settings.TempDir, err = p.task.TempDir("verify"); err != nil {
		return err
	}

	unparsed, err := p.unparsedLayout(ctx)
	if err != nil {
		return err
	}
	switch err = unparsed.VerifyPackageSignature(ctx, settings); {
	case err == nil:
		p.Verified = true
		return nil
	case errors.Is(err, layout.ErrNoVerificationMaterial):
		return refusal{fmt.Errorf(
			"its signature cannot be verified (%w); set public_key for a package signed with a key, "+
				"or certificate_identity and certificate_oidc_issuer for a keyless one", err)}
	}
	return refusal{
		fmt.Errorf("its signature is not valid (%w): someone else signed it, "+
			"or it was altered; check the key or identity with its publisher", err),
	}
}

// unparsedLayout holds the package's definition and signature for zarf to verify. zarf makes a layout only by parsing
// a definition, so it is given an empty one, whose file the real one then replaces.
func (p *Package) unparsedLayout(ctx context.Context) (*layout.PackageLayout, error) {
	folder, err := p.task.TempDir("signed")
	if err != nil {
		return nil, err
	}
	write := func(name string, data []byte) error {
		return writeFile(filepath.Join(folder, name), bytes.NewReader(data))
	}
	empty := fmt.Appendf(nil, "metadata: {name: empty, aggregateChecksum: %q}\nbuild: {signed: true}\n", sumOf(nil))
	if err := errors.Join(write(layout.ZarfYAML, empty), write(layout.Checksums, nil)); err != nil {
		return nil, err
	}
	unparsed, err := layout.LoadFromDir(ctx, folder, layout.PackageLayoutOptions{
		IsPartial: true, VerificationStrategy: layout.VerifyNever,
	})
	for _, name := range []string{layout.ZarfYAML, layout.Bundle, legacySignature} {
		if data, present := p.found.Kept[name]; present {
			err = errors.Join(err, write(name, data))
		}
	}
	return unparsed, err
}
