// Package agenttls reads the certificate that an operator gives zarf's agent.
package agenttls

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Files is the parameter group for the agent's certificate.
type Files struct {
	AgentTLSCA   string `param:"agent_tls_ca,path" flag:"agent-tls-ca" doc:"The PEM file of the authority that signed agent_tls_cert."`
	AgentTLSCert string `param:"agent_tls_cert,path" flag:"agent-tls-cert" doc:"The PEM file of the agent's certificate, for the name agent-hook.zarf.svc. Unset, zarf generates one."`
	AgentTLSKey  string `param:"agent_tls_key,path" flag:"agent-tls-key" doc:"The PEM file of that certificate's private key."`
}

// Validate implements params.Validator.
func (f *Files) Validate() []error {
	if (f.AgentTLSCA == "") != (f.AgentTLSCert == "") || (f.AgentTLSCA == "") != (f.AgentTLSKey == "") {
		return []error{errors.New("agent_tls_ca, agent_tls_cert and agent_tls_key go together; set all three or none")}
	}
	if slices.ContainsFunc([]string{f.AgentTLSCA, f.AgentTLSCert, f.AgentTLSKey}, isContent) {
		return []error{
			errors.New("agent_tls_ca, agent_tls_cert and agent_tls_key take paths, " +
				"not a file's content; copy the files to this host first"),
		}
	}
	return nil
}

// isContent tells PEM text, plain or as slurp gives it, which must not be quoted as a path would be.
func isContent(value string) bool {
	decoded, _ := base64.StdEncoding.DecodeString(value)
	return pemfile.IsText(value) || pemfile.IsText(string(decoded))
}

// Read returns the certificate, checked as zarf would check it, or nil if the task gives none.
func (f *Files) Read(task *module.Task) (*pki.GeneratedPKI, error) {
	if f.AgentTLSCert == "" {
		return nil, nil
	}
	authority, authorityErr := textfile.Read(f.AgentTLSCA)
	certificate, certificateErr := textfile.Read(f.AgentTLSCert)
	key, keyErr := textfile.Read(f.AgentTLSKey)
	task.Secrets.Add(string(key))
	if err := errors.Join(authorityErr, certificateErr, keyErr); err != nil {
		return nil, fmt.Errorf("the agent's certificate must be in PEM files on this host: %w", err)
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("agent_tls_cert and agent_tls_key are not a certificate and its key: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(authority) {
		return nil, fmt.Errorf("agent_tls_ca: %s holds no PEM certificate", f.AgentTLSCA)
	}
	if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: state.ZarfAgentHost}); err != nil {
		return nil, fmt.Errorf("agent_tls_cert must be a current certificate for %s, signed by agent_tls_ca: %w",
			state.ZarfAgentHost, err)
	}
	return &pki.GeneratedPKI{CA: authority, Cert: certificate, Key: key}, nil
}

// Same compares two certificates, however their files were saved.
func Same(a, b pki.GeneratedPKI) bool {
	same := func(a, b []byte) bool {
		return bytes.Equal(bytes.Join(bytes.Fields(a), nil), bytes.Join(bytes.Fields(b), nil))
	}
	return same(a.CA, b.CA) && same(a.Cert, b.Cert) && same(a.Key, b.Key)
}

// Pass gives zarf private copies of the very certificate that was read.
func Pass(task *module.Task, command *zarfcli.Command, certificate pki.GeneratedPKI) error {
	folder, err := task.TempDir("agent")
	if err != nil {
		return err
	}
	for flag, content := range map[string][]byte{
		"agent-tls-ca": certificate.CA, "agent-tls-cert": certificate.Cert, "agent-tls-key": certificate.Key,
	} {
		path := filepath.Join(folder, flag+".pem")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
		command.PassFlag(flag, path)
	}
	return nil
}
