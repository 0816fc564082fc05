package soak

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
)

// patience is how long the looks may fail. The next one that succeeds finds what happened meanwhile.
const patience = 30 * time.Second

// Looker takes a look at a whole stack.
type Looker func(context.Context) (Look, error)

// Settle waits for a healthy look, and returns it as a baseline.
func Settle(ctx context.Context, take Looker, limit time.Duration) (Look, error) {
	for start := time.Now(); ; {
		look, err := patiently(ctx, take)
		if err != nil {
			return nil, err
		}
		faults := look.Faults()
		if len(faults) == 0 {
			return look.Baseline(), nil
		}
		if time.Since(start) >= limit {
			return nil, fmt.Errorf("it was not healthy within %s of its deploy: %s", limit, list(faults))
		}
		if err := pause(ctx, between(time.Since(start))); err != nil {
			return nil, err
		}
	}
}

// Soak watches for what is left of a soak, of which some time has elapsed, and ends at the first break.
func Soak(ctx context.Context, take Looker, baseline Look, soak, elapsed time.Duration) error {
	watch, start := Watch{Baseline: baseline}, time.Now().Add(-elapsed)
	for {
		isLast := time.Since(start) >= soak
		look, err := patiently(ctx, take)
		if err != nil {
			return err
		}
		if breaks := watch.Breaks(look); len(breaks) > 0 {
			return fmt.Errorf("it did not stay healthy for %s: %s", soak, list(breaks))
		}
		if isLast {
			return nil
		}
		if err := pause(ctx, min(between(soak), soak-time.Since(start))); err != nil {
			return err
		}
	}
}

// between is the time between two looks of a wait that is so long.
func between(wait time.Duration) time.Duration {
	return min(max(wait/60, time.Second/2), 10*time.Second)
}

func patiently(ctx context.Context, take Looker) (Look, error) {
	for start := time.Now(); ; {
		look, err := take(ctx)
		if err == nil {
			return look, nil
		}
		if time.Since(start) >= patience {
			return nil, fmt.Errorf("its health could not be read for %s: %w", patience, err)
		}
		if err := pause(ctx, time.Second); err != nil {
			return nil, err
		}
	}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(length):
		return nil
	}
}

func list(sentences []string) string {
	const shown = 5
	return strings.Join(phrase.Abridge(sentences, shown), " ")
}
