package rollback

import (
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func TestWhichDeployATaskReturnsTo(t *testing.T) {
	deployed, past := &state.DeployedPackage{}, &history.History{}
	for _, deploy := range []history.Deploy{
		{Version: "0.9", Identity: "00000000"}, {Version: "1.0", Identity: "aaaaaaaa01"}, {Version: "1.0", Identity: "aaaaaaaa02"},
		{Version: "1.0", Identity: "aaaaaaaa02", Outcome: history.Failed}, {Version: "2.0", Identity: "bbbbbbbb", Outcome: history.RolledBack},
	} {
		entry := &history.Entry{Deploy: deploy}
		if deploy.Outcome == "" {
			entry.Outcome, entry.Point = history.Succeeded, &history.Point{Record: deployed}
		}
		past.Add(entry, time.Time{})
	}
	past.Entries[4].Point = nil
	type args = map[string]any
	for name, row := range map[string]struct {
		args    args
		now     *state.DeployedPackage
		number  int
		refusal string
	}{
		"the last of a version that succeeded": {args: args{"to_version": "1.0"}, now: deployed, number: 3},
		"an identity, however it is written":   {args: args{"to_identity": " sha256:AAAAAAAA01"}, now: deployed, number: 2},
		"a number":                             {args: args{"to_number": "2"}, now: deployed, number: 2},
		"the start of two identities":          {args: args{"to_identity": "aaaaaaaa"}, now: deployed, refusal: "give more of its digits"},
		"a version that only failed":           {args: args{"to_version": "2.0"}, now: deployed, refusal: "has succeeded"},
		"an unknown version":                   {args: args{"to_version": "3"}, now: deployed, refusal: "These succeeded: 1.0 (number 3"},
		"one that there was no room for":       {args: args{"to_version": "0.9"}, now: deployed, refusal: "no room"},
		"a package that is not deployed":       {args: args{"to_version": "1.0"}, refusal: "shop is not deployed"},
		"an init package":                      {args: args{"to_version": "1.0"}, now: &state.DeployedPackage{Data: v1alpha1.ZarfPackage{Kind: v1alpha1.ZarfInitConfig}}, refusal: "zarf_init"},
		"no target":                            {args: args{}, refusal: "exactly one"},
		"two targets":                          {args: args{"to_version": "1.0", "to_number": 1}, refusal: "exactly one"},
		"too short an identity":                {args: args{"to_identity": "aa"}, refusal: "8 to 64"},
	} {
		t.Run(name, func(t *testing.T) {
			var p parameters
			var entry *history.Entry
			row.args["package"] = "shop"
			err := params.Decode(row.args, &p)
			if err == nil {
				entry, err = target(&p, past, store.Contents{Record: row.now})
			}
			if row.refusal != "" {
				assert.ErrorContains(t, err, row.refusal)
				return
			}
			assert.NilError(t, err)
			assert.Equal(t, entry.Number, row.number)
		})
	}
}
