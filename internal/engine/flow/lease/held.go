package lease

import "context"

// Held makes a Lock of one that the caller has taken by other means, and that cannot be lost.
func Held(ctx context.Context, release func()) *Lock {
	return &Lock{Context: ctx, lost: func() error { return nil }, release: release}
}
