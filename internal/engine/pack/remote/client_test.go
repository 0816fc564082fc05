package remote

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

// flaky answers with its status a number of times, and then with 200.
type flaky struct {
	status, times int
	retryAfter    string
}

func (f *flaky) RoundTrip(*http.Request) (*http.Response, error) {
	if f.times--; f.times < 0 {
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	}
	return &http.Response{StatusCode: f.status, Header: http.Header{"Retry-After": {f.retryAfter}}, Body: http.NoBody}, nil
}

func TestRetries(t *testing.T) {
	for name, test := range map[string]struct {
		server  flaky
		retries *int
		want    int
		waits   time.Duration
	}{
		"one 429":           {server: flaky{429, 1, ""}, want: 200},
		"backing off":       {server: flaky{502, 5, ""}, want: 200, waits: 6 * time.Second},
		"past the default":  {server: flaky{502, 6, ""}, want: 502},
		"more retries":      {server: flaky{500, 70, ""}, retries: new(70), want: 200},
		"no retries":        {server: flaky{500, 1, ""}, retries: new(0), want: 500},
		"not found":         {server: flaky{404, 1, ""}, want: 404},
		"seconds to wait":   {server: flaky{503, 1, "40"}, want: 200, waits: 40 * time.Second},
		"a date to wait to": {server: flaky{429, 1, "Sat, 01 Jan 2000 00:01:00 GMT"}, want: 200, waits: time.Minute},
		"too long a wait":   {server: flaky{429, 1, "3600"}, want: 429},
	} {
		// The clock in here is a pretended one, which starts with the year 2000.
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			response, err := Client(&test.server, test.retries).Get("http://server.test/")
			assert.NilError(t, err, name)
			assert.NilError(t, response.Body.Close())
			assert.Equal(t, response.StatusCode, test.want, name)
			assert.Assert(t, time.Since(started) >= test.waits, name)
		})
	}
}
