package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/zoci"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

// Options is the group of parameters that every module that reads a package takes.
type Options struct {
	Shasum string `param:"shasum" doc:"The SHA-256 of the package's archive (for split parts, of the joined archive), or of its manifest for an oci:// source. Required for an http:// or https:// source."`

	PublicKey                   string `param:"public_key,path" flag:"key" doc:"The public key that must have signed the package, as a path on the host, PEM text, or a key URI that cosign knows. With a key, an unsigned package is refused."`
	Verify                      string `param:"verify" choices:"never,if-possible,always" flag:"verify" doc:"When to verify the package's signature. Unset, if-possible, which verifies whenever the task gives a key or an identity. The check runs on every run, converged or not."`
	SkipSignatureValidation     *bool  `param:"skip_signature_validation" flag:"skip-signature-validation" doc:"zarf's older spelling of verify=never. verify wins when both are set."`
	CertificateIdentity         string `param:"certificate_identity" flag:"certificate-identity" doc:"For a keyless signature, the identity that its certificate must name."`
	CertificateIdentityRegexp   string `param:"certificate_identity_regexp" flag:"certificate-identity-regexp" doc:"For a keyless signature, a regular expression that the certificate's identity must match."`
	CertificateOIDCIssuer       string `param:"certificate_oidc_issuer" flag:"certificate-oidc-issuer" doc:"For a keyless signature, the OIDC issuer that its certificate must name."`
	CertificateOIDCIssuerRegexp string `param:"certificate_oidc_issuer_regexp" flag:"certificate-oidc-issuer-regexp" doc:"For a keyless signature, a regular expression that the certificate's OIDC issuer must match."`
	TrustedRoot                 string `param:"trusted_root,path" flag:"trusted-root" doc:"A Sigstore trusted root (JSON) for keyless signatures, in place of the one built into zarf."`
	InsecureIgnoreTlog          *bool  `param:"insecure_ignore_tlog" flag:"insecure-ignore-tlog" doc:"Accept a signature that has no transparency log proof. Unset, true for a key and false for a keyless identity."`
	UseSignedTimestamps         *bool  `param:"use_signed_timestamps" flag:"use-signed-timestamps" doc:"Verify the signature's RFC 3161 timestamps."`

	PlainHTTP             *bool  `param:"plain_http" flag:"plain-http" doc:"Allow registries that have no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" flag:"insecure-skip-tls-verify" doc:"Accept any TLS certificate from registries and web servers. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust beside the system's, for registries, git servers and web servers, as a path on the host (PEM or DER) or PEM text."`
	OCIUsername           string `param:"oci_username" doc:"The login for an oci:// source. Unset, the host's Docker config applies. That config is never written."`
	OCIPassword           string `param:"oci_password,secret" doc:"The password or token of oci_username."`
	OCIConcurrency        *int   `param:"oci_concurrency" flag:"oci-concurrency" doc:"The most layers to pull or push at one time. Unset, 6."`

	Architecture string `param:"architecture" flag:"architecture" doc:"The architecture that the package must be built for, such as amd64 or arm64. It chooses among the packages of an oci:// source or a directory, where the default is the host's."`
	Cache        string `param:"cache,path" flag:"cache" doc:"zarf's cache folder, which then also holds the modules' cache of package metadata. Unset, ~/.zarf-cache and ~/.cache/zarf-ansible."`

	// Spool says that the caller may need the whole package, so that a package which is not in the cache is read once
	// rather than twice: Open then hashes all of a file's content, and keeps an http(s) download on disk.
	Spool bool
	// RequestRetries is the task's retries: how often a request is repeated after a 429 or a 5xx. Nil is the default.
	RequestRetries *int
	// Bundled has Open return this package of a bundle, whatever the reference.
	// Shasum is then the bundle's own concern.
	Bundled *Bundled
}

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Validate reports the options that cannot work, or cannot work together.
func (o *Options) Validate() []error {
	var problems []error
	if o.Shasum != "" && !sha256Pattern.MatchString(o.sum()) {
		problems = append(problems,
			fmt.Errorf("shasum: %q is not a SHA-256, which has 64 hexadecimal digits", o.Shasum))
	}
	if (o.OCIUsername == "") != (o.OCIPassword == "") {
		problems = append(problems, errors.New("oci_username and oci_password must be set together"))
	}
	if o.OCIConcurrency != nil && *o.OCIConcurrency < 1 {
		problems = append(problems, errors.New("oci_concurrency must be 1 or more"))
	}
	return append(problems, o.validateKeyless()...)
}

// Concurrency is the most layers to pull or push at one time.
func (o *Options) Concurrency() int {
	return ptr.Deref(o.OCIConcurrency, zoci.DefaultConcurrency)
}

func (o *Options) validateKeyless() []error {
	var problems []error
	for _, claim := range []struct{ name, exact, pattern string }{
		{"certificate_identity", o.CertificateIdentity, o.CertificateIdentityRegexp},
		{"certificate_oidc_issuer", o.CertificateOIDCIssuer, o.CertificateOIDCIssuerRegexp},
	} {
		if claim.exact != "" && claim.pattern != "" {
			problems = append(problems, fmt.Errorf("%[1]s and %[1]s_regexp exclude each other; keep one", claim.name))
		}
		if claim.exact+claim.pattern != "" && o.PublicKey != "" {
			problems = append(problems,
				fmt.Errorf("public_key and %s exclude each other: a package is signed with a key or keyless",
					claim.name))
		}
		if _, err := regexp.Compile(claim.pattern); err != nil {
			problems = append(problems, fmt.Errorf("%s_regexp: %w", claim.name, err))
		}
	}
	// zarf ignores an issuer that comes without an identity, and would verify nothing.
	if hasIssuer := o.CertificateOIDCIssuer+o.CertificateOIDCIssuerRegexp != ""; hasIssuer != o.keyless() &&
		o.PublicKey == "" {
		problems = append(problems,
			errors.New("keyless verification needs both certificate_identity and certificate_oidc_issuer, "+
				"or their _regexp forms"))
	}
	return problems
}

func (o *Options) keyless() bool {
	return o.CertificateIdentity+o.CertificateIdentityRegexp != ""
}

// sum accepts shasum as tools print it: in capitals, after "sha256:", or followed by a file name.
func (o *Options) sum() string {
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(o.Shasum, "\ufeff")))
	if len(words) == 0 {
		return ""
	}
	return strings.TrimPrefix(words[0], "sha256:")
}

// architecture accepts the names of Ansible's facts beside zarf's own. It is empty when the task sets none.
func (o *Options) architecture() string {
	switch o.Architecture {
	case "x86_64":
		return "amd64"
	case "aarch64":
		return "arm64"
	}
	return o.Architecture
}

func (o *Options) zarfCache(env environ.Env) (string, error) {
	if o.Cache != "" {
		return env.Abs(o.Cache), nil
	}
	home, err := env.UsableHome()
	return env.Abs(filepath.Join(home, ".zarf-cache")), err
}

func isTrue(flag *bool) bool {
	return flag != nil && *flag
}
