package memo

import (
	"context"
	"errors"
	"testing"

	"gotest.tools/v3/assert"
)

func TestOnlyAnAnswerIsShared(t *testing.T) {
	reads := 0
	get := func(ctx context.Context, key string, failure error) int {
		answer, err := Get(ctx, key, func() (int, error) { reads++; return reads, failure })
		assert.Equal(t, err, failure)
		return answer
	}
	shared := With(t.Context(), &Table{})
	assert.DeepEqual(t, []int{get(shared, "a", nil), get(shared, "a", nil), get(t.Context(), "a", nil)}, []int{1, 1, 2})
	assert.DeepEqual(t, []int{get(shared, "b", errors.ErrUnsupported), get(shared, "b", nil)}, []int{3, 4})
}
