package kube

import (
	"context"
	"net/http"
	"strings"
)

// streams is how many requests an API server takes at once on one connection. Each further one would dial its own, and
// the handshakes of such a burst cost both sides more than the requests do.
const streams = 100

// queue has a request wait until fewer than streams others are unanswered.
type queue struct {
	next       http.RoundTripper
	unanswered chan struct{}
}

func newQueue(next http.RoundTripper) http.RoundTripper {
	return &queue{next: next, unanswered: make(chan struct{}, streams)}
}

// WrappedRoundTripper lets client-go reach the connection underneath.
func (q *queue) WrappedRoundTripper() http.RoundTripper { return q.next }

func (q *queue) RoundTrip(request *http.Request) (*http.Response, error) {
	// A Lease could lapse while its renewal stood behind a slow webhook's dry runs.
	if strings.Contains(request.URL.Path, "/apis/coordination.k8s.io/") {
		return q.next.RoundTrip(request)
	}
	select {
	case q.unanswered <- struct{}{}:
		defer func() { <-q.unanswered }()
		return q.next.RoundTrip(request)
	case <-request.Context().Done():
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, context.Cause(request.Context())
	}
}
