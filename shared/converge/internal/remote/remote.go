// Package remote makes the connections to registries, git servers and web servers, and explains their failures.
package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/pemfile"
)

const (
	dialTimeout = 30 * time.Second
	// silence is how long a server may send nothing. A whole transfer has no limit, as packages can be huge.
	silence         = 2 * time.Minute
	keptConnections = 16
)

// Transport trusts the system's authorities and those in caFile, which may be empty.
func Transport(caFile string, skipVerify bool) (*http.Transport, error) {
	settings := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: skipVerify}
	if caFile != "" {
		authorities, err := pemfile.Certificates(caFile)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		if settings.RootCAs, err = x509.SystemCertPool(); err != nil {
			settings.RootCAs = x509.NewCertPool()
		}
		settings.RootCAs.AppendCertsFromPEM(authorities)
	}
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dial,
		TLSClientConfig:     settings,
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: keptConnections,
		IdleConnTimeout:     dialTimeout,
	}, nil
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn}, nil
}

type impatientConn struct{ net.Conn }

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// Explain adds the cure to a connection's error. login names the parameters that hold the credentials.
func Explain(err error, login string) error {
	var (
		authority   x509.UnknownAuthorityError
		certificate *tls.CertificateVerificationError
		response    *errcode.ErrorResponse
		network     *net.OpError
		cure        string
	)
	switch {
	case errors.As(err, &authority):
		cure = "set ca_file to the certificate of the authority that signed the server's"
	case errors.As(err, &certificate):
		cure = "check the server's name, its certificate and this host's clock, or set insecure_skip_tls_verify"
	case errors.Is(err, http.ErrSchemeMismatch):
		cure = "the server has no TLS: set plain_http for a registry, or use an http:// URL"
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		cure = "the registry wants a login: set " + login
	case errors.As(err, &response) && Refused(response.StatusCode):
		cure = "the registry refused the login: check " + login
	case errors.Is(err, os.ErrDeadlineExceeded), errors.As(err, &network):
		cure = "check that the server is running and that this host can reach it"
	default:
		return err
	}
	return fmt.Errorf("%w; %s", err, cure)
}

// Refused reports whether an HTTP status rejects the credentials.
func Refused(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
