package stall_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

// pauses is a server that waits once before its header, and then before each byte.
type pauses []time.Duration

func (p pauses) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(p[0])
	reader, writer := io.Pipe()
	context.AfterFunc(request.Context(), func() { writer.CloseWithError(context.Canceled) })
	go func() {
		for _, pause := range p[1:] {
			time.Sleep(pause)
			_, _ = writer.Write([]byte("x"))
		}
		_ = writer.Close()
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
}

func fetch(t *testing.T, transport http.RoundTripper, method, query string) error {
	request, err := http.NewRequestWithContext(t.Context(), method, "http://server.test/"+query, nil)
	assert.NilError(t, err)
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.ReadAll(response.Body)
	return err
}

func TestOnlySilenceEndsARequest(t *testing.T) {
	const slow, never = stall.Limit - time.Second, time.Hour
	for name, test := range map[string]struct {
		method, query string
		server        pauses
		ends          bool
	}{
		"no answer":              {server: pauses{never}, ends: true},
		"a stalled body":         {server: pauses{0, 0, never}, ends: true},
		"a slow download":        {server: pauses{slow, slow, slow, slow}},
		"a quiet watch":          {query: "?watch=true", server: pauses{0, never}},
		"a quiet log":            {query: "?follow=true", server: pauses{0, never}},
		"a watch with no answer": {query: "?watch=true", server: pauses{never}, ends: true},
		"a slow webhook":         {method: http.MethodPatch, server: pauses{31 * time.Second}},
		"a write with no answer": {method: http.MethodPatch, server: pauses{never}, ends: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			err := fetch(t, new(stall.Guard).Wrap(test.server), test.method, test.query)
			assert.Check(t, stall.Is(err) == test.ends && (err != nil) == test.ends, "%s: %v", name, err)
			time.Sleep(2 * never)
		})
	}
}

// slowReader is a server that waits before each byte that it takes of a request.
type slowReader []time.Duration

func (s slowReader) RoundTrip(request *http.Request) (*http.Response, error) {
	for _, pause := range s {
		time.Sleep(pause)
		_, _ = request.Body.Read(make([]byte, 1))
	}
	return &http.Response{StatusCode: http.StatusCreated, Body: http.NoBody}, nil
}

func TestAnUploadThatMovesHasNoLimit(t *testing.T) {
	const slow = stall.Limit - time.Second
	for ends, server := range map[bool]slowReader{false: {slow, slow, slow}, true: {slow, time.Hour}} {
		synctest.Test(t, func(t *testing.T) {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, "http://server.test/", strings.NewReader("layer"))
			assert.NilError(t, err)
			response, err := new(stall.Guard).Wrap(server).RoundTrip(request)
			assert.Check(t, stall.Is(err) == ends, "%v", err)
			if err == nil {
				assert.NilError(t, response.Body.Close())
			}
			time.Sleep(2 * time.Hour)
		})
	}
}

func TestAServerThatNeverAnsweredIsWaitedForOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		guard := new(stall.Guard)
		silent, sound := guard.Wrap(pauses{time.Hour}), guard.Wrap(pauses{0})
		assert.Assert(t, stall.Is(fetch(t, silent, "", "")))
		assert.Assert(t, stall.Is(fetch(t, sound, "", "")))
		time.Sleep(time.Minute)
		assert.NilError(t, fetch(t, sound, "", ""))
		assert.Assert(t, stall.Is(fetch(t, silent, "", "")))
		assert.NilError(t, fetch(t, sound, "", ""), "one path that hangs must not fail the others")
		time.Sleep(2 * time.Hour)
	})
}
