// Package memo lets the tasks that observe one cluster at one time share what each would otherwise read for itself.
package memo

import (
	"context"
	"sync"
)

// Table holds the answers. Use it only while nothing writes, and only for tasks with the same login.
type Table struct{ answers sync.Map }

type contextKey struct{}

// With has the tasks under the returned context share the table.
func With(ctx context.Context, table *Table) context.Context {
	return context.WithValue(ctx, contextKey{}, table)
}

// WithDefault is With, unless the context has a table already.
func WithDefault(ctx context.Context, table *Table) context.Context {
	if ctx.Value(contextKey{}) != nil {
		return ctx
	}
	return With(ctx, table)
}

// Get reads each key once for all who share a table. A failure is not shared, since it may be the first reader's alone.
func Get[T any](ctx context.Context, key string, read func() (T, error)) (T, error) {
	table, isShared := ctx.Value(contextKey{}).(*Table)
	if !isShared {
		return read()
	}
	stored, byAnother := table.answers.LoadOrStore(key, sync.OnceValues(read))
	once, _ := stored.(func() (T, error))
	answer, err := once()
	if err != nil && byAnother {
		return read()
	}
	return answer, err
}
