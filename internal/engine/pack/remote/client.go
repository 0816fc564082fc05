package remote

import (
	"net/http"
	"strconv"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const (
	defaultRetries = 5
	longestBackoff = 10 * time.Second
	// longestRetryAfter is the most that a server may ask us to wait. Past it, its answer is the task's error.
	longestRetryAfter = 2 * time.Minute

	// BusyCure is the cure for a status that is Busy.
	BusyCure = "the server is overloaded or failing: check its health and its rate limits, and run the task again later"
)

// Client ends a request on which the server goes silent, and repeats one that finds it Busy. retries may be nil.
func Client(transport http.RoundTripper, retries *int) *http.Client {
	allowed := retryPolicy(defaultRetries)
	if retries != nil {
		allowed = retryPolicy(*retries)
	}
	return &http.Client{Transport: &retry.Transport{
		Base: new(stall.Guard).Wrap(transport), Policy: func() retry.Policy { return allowed },
	}}
}

// Busy reports whether an HTTP status is one that may pass.
func Busy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}

// retryPolicy is a number of retries. oras-go's own policy retries timeouts too, and cuts Retry-After to three seconds.
type retryPolicy int

// Retry implements retry.Policy.
func (p retryPolicy) Retry(attempt int, response *http.Response, err error) (time.Duration, error) {
	const giveUp, longestExponent = -1, 10
	if err != nil {
		return giveUp, err
	}
	asked := retryAfter(response.Header.Get("Retry-After"))
	if attempt >= int(p) || !Busy(response.StatusCode) || asked > longestRetryAfter {
		return giveUp, nil
	}
	return max(asked, min(retry.DefaultBackoff(min(attempt, longestExponent), nil), longestBackoff)), nil
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.ParseUint(header, 10, 32)
	return time.Duration(seconds) * time.Second
}
