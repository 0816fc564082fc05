// Package concurrently works on the items of a list, a limited number at a time.
package concurrently

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Map returns the answers in the order of the items. The first failure cancels the context of the others,
// and Map then returns no answers.
func Map[T, A any](ctx context.Context, limit int, items []T, ask func(context.Context, T) (A, error)) ([]A, error) {
	answers := make([]A, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() (err error) {
			answers[i], err = ask(ctx, item)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return answers, nil
}

// Each is Map for work that has no answer.
func Each[T any](ctx context.Context, limit int, items []T, work func(context.Context, T) error) error {
	_, err := Map(ctx, limit, items, func(ctx context.Context, item T) (struct{}, error) {
		return struct{}{}, work(ctx, item)
	})
	return err
}
