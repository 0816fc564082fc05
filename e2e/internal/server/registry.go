package server

import (
	"crypto/tls"
	"net/http"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	"golang.org/x/crypto/bcrypt"
	"gotest.tools/v3/assert"
	"k8s.io/client-go/util/cert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Registry is a running OCI registry, which allows deletes.
type Registry struct {
	// Address is "127.0.0.1:port".
	Address string
	// Username and Password are empty unless the registry was started with Login.
	Username, Password string
	// CAFile is empty unless the registry was started with TLS. Point SSL_CERT_FILE at it to trust the registry.
	CAFile string

	dir       string
	secure    bool
	transport *http.Transport
}

// RegistryOption changes how a registry starts.
type RegistryOption func(*Registry)

// Login makes the registry refuse anyone but this user.
func Login(username, password string) RegistryOption {
	return func(r *Registry) { r.Username, r.Password = username, password }
}

// TLS makes the registry serve HTTPS, with a certificate that nothing trusts by default.
func TLS() RegistryOption { return func(r *Registry) { r.secure = true } }

// NewRegistry starts an empty registry.
func NewRegistry(t suite.T, options ...RegistryOption) *Registry {
	t.Helper()
	cmd := tools.Command(tools.Program(t, "registry"), "serve", "config.yaml")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"OTEL_TRACES_EXPORTER=none"}
	r := &Registry{Address: FreeAddress(t), dir: cmd.Dir, transport: &http.Transport{}}
	for _, option := range options {
		option(r)
	}
	config := "version: 0.1\nlog: {level: error, accesslog: {disabled: true}}\n" +
		"storage: {filesystem: {rootdirectory: " + filepath.Join(cmd.Dir, "store") + "}, delete: {enabled: true}}\n" +
		"http:\n  addr: " + r.Address + "\n"
	if r.secure {
		certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, []string{"localhost"})
		assert.NilError(t, err)
		pool, err := cert.NewPoolFromBytes(certificate)
		assert.NilError(t, err)
		tools.WriteFiles(t, cmd.Dir, map[string]string{"tls.crt": string(certificate), "tls.key": string(key)})
		r.CAFile = filepath.Join(cmd.Dir, "tls.crt")
		r.transport.TLSClientConfig = &tls.Config{RootCAs: pool}
		config += "  tls: {certificate: tls.crt, key: tls.key}\n"
	}
	if r.Username != "" {
		r.SetPassword(t, r.Password)
		config += "auth: {htpasswd: {realm: e2e, path: htpasswd}}\n"
	}
	tools.WriteFiles(t, cmd.Dir, map[string]string{"config.yaml": config})
	serve(t, cmd, r.Address)
	return r
}

// SetPassword replaces the password of a registry that has a Login, as when a token expires.
func (r *Registry) SetPassword(t suite.T, password string) {
	t.Helper()
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	assert.NilError(t, err)
	r.Password = password
	tools.WriteFiles(t, r.dir, map[string]string{"htpasswd": r.Username + ":" + string(hash) + "\n"})
}

// Crane returns the options with which go-containerregistry's crane package reaches the registry.
func (r *Registry) Crane() []crane.Option {
	return []crane.Option{crane.WithTransport(r.transport), crane.WithAuth(authn.FromConfig(r.login()))}
}

func (r *Registry) login() authn.AuthConfig {
	return authn.AuthConfig{Username: r.Username, Password: r.Password}
}

// DockerConfig returns a folder for DOCKER_CONFIG that logs in to the registry.
func (r *Registry) DockerConfig(t suite.T) string {
	t.Helper()
	dir, config := t.TempDir(), "{}"
	if r.Username != "" {
		login, err := r.login().MarshalJSON()
		assert.NilError(t, err)
		config = `{"auths":{"` + r.Address + `":` + string(login) + `}}`
	}
	tools.WriteFiles(t, dir, map[string]string{"config.json": config})
	return dir
}

// Publish runs `zarf package publish`, which stores the package as oci://<Address>/<path>/<name>:<version>.
func (r *Registry) Publish(t suite.T, pkg, path string, flags ...string) {
	t.Helper()
	cmd := tools.ZarfCommand(t,
		append([]string{"package", "publish", pkg, "oci://" + r.Address + "/" + path}, flags...)...)
	cmd.Env = append(cmd.Env, "DOCKER_CONFIG="+r.DockerConfig(t), "SSL_CERT_FILE="+r.CAFile)
	if !r.secure {
		cmd.Args = append(cmd.Args, "--plain-http")
	}
	tools.Run(t, cmd).OK(t)
}

// BlobFile is where the registry keeps the layer, config or manifest with that SHA-256.
func (r *Registry) BlobFile(hex string) string {
	return filepath.Join(r.dir, "store/docker/registry/v2/blobs/sha256", hex[:2], hex, "data")
}
