package server

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

func TestACollectionEndsOnlyWithAPassThatFindsNothing(t *testing.T) {
	const (
		cut    = "web\nweb: marking manifest sha256:c"
		sweeps = cut + "\n\n3 blobs marked, 10 blobs and 0 manifests eligible for deletion\n" +
			"blob eligible for deletion: a"
		clean   = cut + "\n\n3 blobs marked, 0 blobs and 0 manifests eligible for deletion"
		dropped = "dropped"
	)
	for name, c := range map[string]struct {
		passes  []string
		removed int
		want    error
	}{
		"no garbage":            {passes: []string{clean}},
		"a sweep and its proof": {passes: []string{sweeps, clean}, removed: 1},
		"cut while it marks":    {passes: []string{cut, sweeps, clean}, removed: 1},
		"cut while it sweeps":   {passes: []string{sweeps, sweeps, clean}, removed: 1},
		"a pod that goes":       {passes: []string{dropped, dropped, sweeps, clean}, removed: 1},
		"always cut":            {passes: []string{"", cut, sweeps, sweeps}, want: errUnproven},
		"always failing":        {passes: []string{dropped, dropped, dropped, dropped}, want: io.ErrUnexpectedEOF},
	} {
		t.Run(name, func(t *testing.T) {
			left := c.passes
			removed, err := untilClean(t.Context(), 0, func(printed func(string)) error {
				output := left[0]
				left = left[1:]
				if output == dropped {
					return io.ErrUnexpectedEOF
				}
				for line := range strings.SplitSeq(output, "\n") {
					printed(line)
				}
				return nil
			})
			assert.Assert(t, errors.Is(err, c.want), err)
			assert.Equal(t, len(removed), c.removed)
			assert.Equal(t, len(left), 0)
		})
	}
}

func TestASilentCollectionEndsAtTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := untilSilent(t.Context(), time.Minute, func(ctx context.Context, printed func(string)) error {
			for range 3 {
				time.Sleep(50 * time.Second)
				printed("marking blob")
			}
			<-ctx.Done()
			return ctx.Err()
		})
		assert.ErrorContains(t, err, "printed nothing for the timeout of 1m0s")
		assert.Equal(t, time.Since(began), 210*time.Second)
	})
}
