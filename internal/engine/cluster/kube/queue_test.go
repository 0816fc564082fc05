package kube

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"gotest.tools/v3/assert"
)

// heldServer answers one request for each value on answers.
type heldServer struct {
	asked   atomic.Int32
	answers chan struct{}
}

func (s *heldServer) RoundTrip(*http.Request) (*http.Response, error) {
	s.asked.Add(1)
	<-s.answers
	return nil, http.ErrServerClosed
}

func TestOnlyALeasePassesAFullQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &heldServer{answers: make(chan struct{})}
		defer close(server.answers)
		queue := newQueue(server)
		get := func(ctx context.Context, path string) error {
			_, err := queue.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodGet, path, nil)) //nolint:bodyclose // There is none.
			return err
		}
		asked := func() int {
			synctest.Wait()
			return int(server.asked.Load())
		}
		for range streams + 2 {
			go func() { _ = get(t.Context(), "/api/v1/pods") }()
		}
		assert.Equal(t, asked(), streams)

		server.answers <- struct{}{}
		assert.Equal(t, asked(), streams+1)

		go func() { _ = get(t.Context(), "/apis/coordination.k8s.io/v1/namespaces/zarf/leases/shop") }()
		assert.Equal(t, asked(), streams+2)

		stopped, stop := context.WithCancel(t.Context())
		stop()
		assert.ErrorIs(t, get(stopped, "/api/v1/pods"), context.Canceled)
	})
}
