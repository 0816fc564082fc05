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
	"net/url"
	"os"

	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/zarf-ansible/zarf-ansible/internal/base/pemfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const (
	dialTimeout     = stall.Limit
	keptConnections = 16
)

// Transport trusts the system's authorities and those in caFile, which may be empty. Client adds deadlines and retries.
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
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:     settings,
		TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: keptConnections,
		IdleConnTimeout:     dialTimeout,
	}, nil
}

// failure marks an error as that of such a server, whose broken connections look like any other's.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// IsExplained reports whether Explain has given an error its cure.
func IsExplained(err error) bool { return errors.As(err, new(failure)) }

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
	case errors.As(err, &response) && Busy(response.StatusCode):
		cure = BusyCure
	case stall.Is(err), errors.Is(err, context.DeadlineExceeded):
		cure = "check that the server is healthy, and that no proxy or firewall on the way holds the connection"
	case errors.Is(err, os.ErrDeadlineExceeded), errors.As(err, &network):
		cure = "check that the server is running and that this host can reach it"
	case errors.As(err, new(*url.Error)) && !errors.Is(err, context.Canceled):
		cure = "check the server's address, that it is running, and that no proxy on the way ends the connection"
	default:
		return err
	}
	return failure{fmt.Errorf("%w; %s", err, cure)}
}

// Refused reports whether an HTTP status rejects the credentials.
func Refused(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
