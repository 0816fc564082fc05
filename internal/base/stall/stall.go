// Package stall ends the HTTP requests on which a server has gone silent. A transfer that is moving has no limit.
package stall

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Limit is how long a server may send nothing.
	Limit = 30 * time.Second
	// writeLimit outlasts the API server's own, within which admission webhooks may take 30 seconds.
	writeLimit = 35 * time.Second
	// remembered is how long a server that has never answered is not asked again.
	remembered = 5 * time.Second
)

// Error is the failure of a request after this much silence.
type Error time.Duration

func (e Error) Error() string { return fmt.Sprintf("the server sent nothing for %s", time.Duration(e)) }

// Timeout marks it as a timeout for package net/url.
func (Error) Timeout() bool { return true }

// Is reports whether err comes from a server's silence.
func Is(err error) bool {
	return errors.As(err, new(Error))
}

type limitKey struct{}

// WithLimit replaces Limit for the requests made under ctx.
func WithLimit(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, limitKey{}, limit)
}

// Guard watches the requests to one server. The zero value is ready for use.
type Guard struct {
	mutex    sync.Mutex
	answered bool
	// timeout spares the libraries' own retries, and the requests that follow, the same wait again.
	timeout  error
	timedOut time.Time
}

// Wrap returns a transport whose requests the guard watches.
func (g *Guard) Wrap(next http.RoundTripper) http.RoundTripper {
	return &transport{guard: g, next: next}
}

func (g *Guard) recentTimeout() error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.answered || time.Since(g.timedOut) > remembered {
		return nil
	}
	return g.timeout
}

func (g *Guard) note(err error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.answered = g.answered || err == nil
	// A caller's own deadline may be short, and says nothing of the server.
	failed, ok := errors.AsType[net.Error](err)
	//nolint:errorlint // A dial's timeout also matches with errors.Is.
	if Is(err) || ok && failed.Timeout() && failed != context.DeadlineExceeded {
		g.timeout = err
		g.timedOut = time.Now()
	}
}

type transport struct {
	guard *Guard
	next  http.RoundTripper
}

// WrappedRoundTripper lets client-go reach the connection underneath.
func (t *transport) WrappedRoundTripper() http.RoundTripper { return t.next }

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.guard.recentTimeout(); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	limit := limitOf(request)
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(limit, func() { cancel(Error(limit)) })
	request = request.WithContext(ctx)
	sending := &upload{ReadCloser: request.Body, timer: timer, limit: limit}
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = sending
	}
	response, err := t.send(request)
	sending.answered.Store(true)
	timer.Stop()
	t.guard.note(err)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	if response.StatusCode != http.StatusSwitchingProtocols && !isStream(request) {
		response.Body = &body{ReadCloser: response.Body, ctx: ctx, cancel: cancel, timer: timer, limit: limit}
	}
	return response, nil
}

// send returns when the request's context ends, even from the transports of port-forwards, which ignore that.
func (t *transport) send(request *http.Request) (*http.Response, error) {
	type answer struct {
		response *http.Response
		err      error
	}
	ctx, answers := request.Context(), make(chan answer)
	go func() {
		response, err := t.next.RoundTrip(request)
		select {
		case answers <- answer{response, err}:
		case <-ctx.Done():
			if err == nil && response.Body != nil {
				_ = response.Body.Close()
			}
		}
	}()
	select {
	case got := <-answers:
		return got.response, explain(ctx, got.err)
	case <-ctx.Done():
		return nil, explain(ctx, ctx.Err())
	}
}

func explain(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); err != nil && !errors.Is(err, io.EOF) && Is(cause) {
		return cause
	}
	return err
}

func limitOf(request *http.Request) time.Duration {
	if limit, isSet := request.Context().Value(limitKey{}).(time.Duration); isSet {
		return limit
	}
	if request.Method == http.MethodGet || request.Method == http.MethodHead {
		return Limit
	}
	return writeLimit
}

// isStream tells Kubernetes' watches and followed logs, which are silent for as long as nothing happens.
func isStream(request *http.Request) bool {
	query := request.URL.Query()
	return strings.Contains(request.URL.Path, "/v1/watch/") ||
		slices.ContainsFunc(slices.Concat(query["watch"], query["follow"]), func(flag string) bool {
			return flag == "true" || flag == "1"
		})
}

// upload starts the wait afresh whenever the server has taken some of a request, and does not count its source's time.
type upload struct {
	io.ReadCloser
	timer    *time.Timer
	limit    time.Duration
	answered atomic.Bool
}

func (u *upload) Read(p []byte) (int, error) {
	u.timer.Stop()
	count, err := u.ReadCloser.Read(p)
	if !u.answered.Load() {
		u.timer.Reset(u.limit)
	}
	return count, err
}

// body counts only the time spent waiting for the server, and not what its reader takes between reads.
type body struct {
	io.ReadCloser

	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	limit  time.Duration
}

func (b *body) Read(p []byte) (int, error) {
	b.timer.Reset(b.limit)
	count, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	return count, explain(b.ctx, err)
}

func (b *body) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
