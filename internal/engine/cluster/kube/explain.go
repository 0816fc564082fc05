package kube

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

type explained struct {
	err         error
	cause, cure string
}

func (e *explained) Error() string { return e.cause + " (" + e.err.Error() + "). " + e.cure }
func (e *explained) Unwrap() error { return e.err }

// Explain adds the cause and the cure to an error from the Kubernetes API.
// It returns any other error, nil, and one that it has already explained as they are.
func Explain(err error) error {
	if _, done := errors.AsType[*explained](err); done || err == nil || remote.IsExplained(err) {
		return err
	}
	if cause, cure := causeAndCure(err); cause != "" {
		return &explained{err: err, cause: cause, cure: cure}
	}
	return err
}

// Unreachable reports whether err means that nothing answered at the API server's address,
// or that the connection was dropped, as a load balancer with no backend does.
func Unreachable(err error) bool {
	if remote.IsExplained(err) {
		return false
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return slices.Contains([]string{"dial", "proxyconnect", "read", "write"}, failed.Op)
	}
	request, ok := errors.AsType[*url.Error](err)
	return ok && (request.Timeout() || utilnet.IsProbableEOF(request) || errors.Is(request, io.ErrUnexpectedEOF) ||
		utilnet.IsHTTP2ConnectionLost(request))
}

// Denied reports whether err is a refusal for want of permission, rather than one by an admission policy.
func Denied(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), " cannot ") &&
		strings.Contains(err.Error(), `User "`)
}

func causeAndCure(err error) (cause, cure string) {
	_, wrongName := errors.AsType[x509.HostnameError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	text := err.Error()
	switch {
	case wrongName:
		return "the Kubernetes API's certificate is not for the address in the kubeconfig",
			"Use an address that the certificate names, or set tls-server-name in the kubeconfig."
	case isInvalid && invalid.Reason == x509.Expired:
		return "the Kubernetes API's certificate has expired or is not valid yet",
			"Check this host's clock, then renew the cluster's certificates."
	case untrusted:
		return "the Kubernetes API's certificate is not signed by the authority in the kubeconfig",
			"If the cluster was rebuilt, fetch its new kubeconfig; otherwise correct certificate-authority-data."
	case strings.Contains(text, "server gave HTTP response to HTTPS client"):
		return "the kubeconfig's server does not speak TLS", "Correct the server's address and port in the kubeconfig."
	case apierrors.IsUnauthorized(err), strings.Contains(text, "remote error: tls:"):
		return "the Kubernetes API rejected the kubeconfig's credentials",
			"The token or client certificate has expired or belongs to another cluster: " +
				"renew it, or choose another kubeconfig or context."
	case strings.Contains(text, "getting credentials: exec"):
		return "the kubeconfig's credential plugin failed",
			"Install the plugin on the host that runs the task, or use a kubeconfig with a token or client certificate."
	case Denied(err) && strings.Contains(text, "cannot patch"):
		return "the kubeconfig's user may not patch an object of the package",
			"Grant it the patch verb. Check mode needs it too: " +
				"drift is found with dry-run patches, which change nothing."
	case Denied(err):
		return "the kubeconfig's user lacks a permission", "Grant it with a Role or ClusterRole, " +
			"or choose another kubeconfig or context."
	case stall.Is(err):
		return "the Kubernetes API cannot be reached, or does not answer",
			"Check the health of the API server, " +
				"of its admission webhooks and of any load balancer or proxy before it, and the kubeconfig's address."
	case Unreachable(err):
		return "the Kubernetes API cannot be reached",
			"Check that the cluster is running, " +
				"and that kubeconfig and context name an address that the task's host can reach."
	}
	return "", ""
}
