package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
)

func TestFollowReadsOnlyWhereItMayNotWatch(t *testing.T) {
	const (
		secret = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", "resourceVersion": "%d"}}`
		denial = `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Forbidden", "code": 403, "message": "User \"u\" cannot watch it"}`
	)
	for name, row := range map[string]struct {
		isDenied, failsOnce bool
		seen                string
		watches, reads      int32
	}{
		"a watch":         {seen: "12", watches: 1},
		"a look fails":    {failsOnce: true, seen: "112", watches: 2},
		"no right to one": {isDenied: true, seen: "12", watches: 1, reads: 2},
	} {
		t.Run(name, func(t *testing.T) {
			var watches, reads atomic.Int32
			api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				if !request.URL.Query().Has("watch") {
					fmt.Fprintf(w, secret, reads.Add(1))
					return
				}
				watches.Add(1)
				if row.isDenied {
					w.WriteHeader(http.StatusForbidden)
					fmt.Fprint(w, denial)
					return
				}
				fmt.Fprintf(w, `{"type": "ADDED", "object": `+secret+`}{"type": "DELETED", "object": `+secret+`}`, 1, 2)
			}))
			defer api.Close()
			client, err := New(&rest.Config{Host: api.URL})
			assert.NilError(t, err)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			seen := ""
			Follow(ctx, client.Secrets("shop"), "login", func(object *unstructured.Unstructured) error {
				seen += object.GetResourceVersion()
				if row.failsOnce && seen == "1" {
					return errors.New("a conflict")
				}
				if object.GetResourceVersion() == "2" {
					stop()
				}
				return nil
			})
			assert.Equal(t, seen, row.seen)
			assert.Equal(t, watches.Load(), row.watches)
			assert.Equal(t, reads.Load(), row.reads)
		})
	}
}
