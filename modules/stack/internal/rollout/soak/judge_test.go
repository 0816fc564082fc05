package soak

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gotest.tools/v3/assert"
)

func healthy() Look {
	return Look{
		"settings": {},
		"web":      {ReadySince: "noon", Wanted: 2, Ready: 2},
		"web-a":    {ReadySince: "noon", PodUID: "a", Workload: "web", Restarts: 1},
		"web-b":    {ReadySince: "noon", PodUID: "b", Workload: "web"},
		"operated": {PodUID: "c"},
	}
}

func TestBreaks(t *testing.T) {
	var baseline Look
	text, err := json.Marshal(healthy().Baseline())
	assert.NilError(t, errors.Join(err, json.Unmarshal(text, &baseline)))
	for name, c := range map[string]struct {
		changes Look
		gone    string
		want    string
	}{
		"nothing":               {nil, "", ""},
		"a restart":             {Look{"web-a": {ReadySince: "one", PodUID: "a", Restarts: 2, LastEnd: "OOMKilled"}}, "", "web-a restarted (OOMKilled)."},
		"a new pod restarts":    {Look{"web-c": {PodUID: "d", Restarts: 3}}, "", "web-c restarted 3 times."},
		"an operator's pod":     {Look{"operated": {PodUID: "c", Restarts: 1}}, "", "operated restarted."},
		"not ready":             {Look{"web": {Fault: "web is not ready.", Wanted: 2, Ready: 1}}, "", "web is not ready."},
		"missing":               {Look{"settings": {Fault: "settings is missing."}}, "", "settings is missing."},
		"a break between looks": {Look{"web-b": {ReadySince: "one", PodUID: "b"}}, "", "web-b stopped being ready."},
		"a crash, just now":     {Look{"web-b": {PodUID: "b", Ended: "Error"}}, "", "web-b stopped being ready (Error)."},
		"an old restart":        {Look{"web-a": {PodUID: "a", Restarts: 1, LastEnd: "OOMKilled"}}, "", "web-a stopped being ready."},
		"a pod is evicted":      {nil, "web-b", "web-b was evicted or deleted."},
		"and made anew":         {Look{"web-b": {ReadySince: "one", PodUID: "e"}}, "", "web-b was evicted or deleted."},
		"an operator's goes":    {nil, "operated", ""},
		"it becomes ready":      {Look{"operated": {ReadySince: "one", PodUID: "c"}}, "", ""},
		"scaling up":            {Look{"web": {Fault: "web is not ready.", Wanted: 5, Ready: 2}, "web-c": {PodUID: "d"}}, "", ""},
		"scaling down":          {Look{"web": {ReadySince: "noon", Wanted: 1, Ready: 1}}, "web-b", ""},
		"scaling, and failing":  {Look{"web": {Fault: "web is not ready.", Wanted: 5, Ready: 1}}, "", "web is not ready."},
	} {
		now := healthy()
		delete(now, c.gone)
		for name, mark := range c.changes {
			now[name] = mark
		}
		assert.Equal(t, strings.Join((&Watch{Baseline: baseline}).Breaks(now), " "), c.want, name)
	}
}

// during is healthy but for a span of time, in which it has a fault or cannot be read.
func during(from, to time.Duration, err error) Looker {
	start := time.Now()
	return func(context.Context) (Look, error) {
		look := healthy()
		if since := time.Since(start); since < from || since >= to {
			return look, nil
		}
		look["settings"] = Mark{Fault: "settings is missing."}
		return look, err
	}
}

func TestSoak(t *testing.T) {
	const minute = time.Minute
	away := errors.New("no answer")
	for name, c := range map[string]struct {
		from, to, elapsed, lasts time.Duration
		err                      error
		want                     string
	}{
		"healthy":            {lasts: 10 * minute},
		"a fork comes late":  {elapsed: 7 * minute, lasts: 3 * minute},
		"after the end":      {to: minute, elapsed: 20 * minute, want: "settings is missing"},
		"a break that heals": {from: 2 * minute, to: 3 * minute, lasts: 2 * minute, want: "did not stay healthy for 10m0s"},
		"a short outage":     {from: minute, to: minute + 20*time.Second, err: away, lasts: 10 * minute},
		"a long outage":      {from: minute, to: 3 * minute, err: away, lasts: minute + patience, want: "could not be read for 30s: no answer"},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := Soak(t.Context(), during(c.from, c.to, c.err), healthy(), 10*minute, c.elapsed)
			assert.Equal(t, time.Since(start), c.lasts, name)
			if c.want == "" {
				assert.NilError(t, err, name)
			} else {
				assert.ErrorContains(t, err, c.want, name)
			}
		})
	}
}

func TestSettle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		baseline, err := Settle(t.Context(), during(0, 20*time.Second, nil), time.Minute)
		assert.NilError(t, err)
		assert.DeepEqual(t, baseline, healthy().Baseline())
		_, err = Settle(t.Context(), during(0, time.Hour, nil), time.Minute)
		assert.ErrorContains(t, err, "not healthy within 1m0s of its deploy: settings is missing.")
	})
}
