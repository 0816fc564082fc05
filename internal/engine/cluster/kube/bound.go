package kube

import (
	"context"
	"net/http"

	"k8s.io/client-go/rest"
)

// BoundTo returns a new client that sends nothing once the context has ended, for a library that takes no context.
func (c *Client) BoundTo(ctx context.Context) (*Client, error) {
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return bound{next, func() error { return context.Cause(ctx) }}
	})
	return New(config)
}

type bound struct {
	next  http.RoundTripper
	ended func() error
}

func (b bound) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := b.ended(); err != nil {
		return nil, err
	}
	return b.next.RoundTrip(request)
}
