package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/signing"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/pemfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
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

// verifySignature follows the rules of zarf's command line.
func (p *Package) verifySignature(ctx context.Context) (err error) {
	opts := p.opts
	if opts.skipsSignature() {
		return nil
	}
	settings := signing.DefaultVerifyBlobOptions()
	settings.Key = p.trust.key
	settings.CertVerify.CertIdentity = opts.CertificateIdentity
	settings.CertVerify.CertIdentityRegexp = opts.CertificateIdentityRegexp
	settings.CertVerify.CertOidcIssuer = opts.CertificateOIDCIssuer
	settings.CertVerify.CertOidcIssuerRegexp = opts.CertificateOIDCIssuerRegexp
	settings.CommonVerifyOptions.TrustedRootPath = p.trust.trustedRoot
	settings.CommonVerifyOptions.UseSignedTimestamps = isTrue(opts.UseSignedTimestamps)
	settings.CommonVerifyOptions.IgnoreTlog = isTrue(opts.InsecureIgnoreTlog) || opts.InsecureIgnoreTlog == nil && !opts.keyless()
	if settings.TempDir, err = p.task.TempDir("verify"); err != nil {
		return err
	}

	err = p.metadata.VerifyPackageSignature(ctx, settings)
	// zarf lets a package go unverified when its signature is of another kind than the task expects.
	// Whoever alters a package can choose the kind, so here a key or an identity always demands proof.
	demanded := opts.Verify == "always" || opts.PublicKey != "" || opts.keyless()
	switch unverifiable := errors.Is(err, layout.ErrNoVerificationMaterial); {
	case err == nil:
		p.Verified = true
		return nil
	case unverifiable && !demanded:
		return nil
	case !p.Signed:
		return refusal{errors.New("it has no signature, and the task demands one; use a signed package, or set verify to never")}
	case unverifiable:
		return refusal{fmt.Errorf("its signature cannot be verified (%w); set public_key for a package signed with a key, "+
			"or certificate_identity and certificate_oidc_issuer for a keyless one", err)}
	}
	return refusal{fmt.Errorf("its signature is not valid (%w): someone else signed it, or it was altered; check the key or identity with its publisher", err)}
}
