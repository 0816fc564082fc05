package concurrently

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

func TestAnswersKeepTheOrderOfTheItems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		answers, err := Map(t.Context(), 2, []int{5, 1, 3, 2}, func(_ context.Context, seconds int) (int, error) {
			time.Sleep(time.Duration(seconds) * time.Second)
			return -seconds, nil
		})
		assert.NilError(t, err)
		assert.DeepEqual(t, answers, []int{-5, -1, -3, -2})
		// On this test's own clock, one worker takes 5 s while the other takes 1, 3 and 2.
		assert.Equal(t, time.Since(started), 6*time.Second)
	})
}

func TestTheFirstFailureEndsTheOthers(t *testing.T) {
	fault := errors.New("no such release")
	err := Each(t.Context(), 2, []error{nil, fault}, func(ctx context.Context, own error) error {
		if own != nil {
			return own
		}
		<-ctx.Done()
		return ctx.Err()
	})
	assert.ErrorIs(t, err, fault)
}
