package membership

import (
	"cmp"
	"testing"

	"gotest.tools/v3/assert"
)

func TestWhatABundleInherits(t *testing.T) {
	earlier, now := Bundle{"shop", "1"}, Bundle{"shop", "2"}
	for name, c := range map[string]struct {
		id     string
		bundle Bundle
		stored *Member
		init   bool
		// want is "goes", why it stays, or nothing if it is not dropped.
		want string
	}{
		"what uds-cli deployed":          {id: "old", bundle: earlier, want: "goes"},
		"a version that was built again": {id: "old", bundle: now, want: "goes"},
		"another task's older copy":      {id: "db@north", bundle: earlier},
		"what uds-cli has since updated": {id: "old", bundle: earlier, stored: &Member{Owned: true, Stamp: "other"}, want: "goes"},
		"what only has always left out":  {id: "old", bundle: earlier, stored: &Member{Listed: true}, want: "goes"},
		"an init":                        {id: "old", bundle: earlier, init: true, want: "an init package is never pruned"},
		"what the stack has let go of":   {id: "old", bundle: earlier, stored: &Member{}},
		"what is still listed":           {id: "db", bundle: earlier},
		"another task's copy":            {id: "db@north", bundle: now},
		"another bundle's":               {id: "old", bundle: Bundle{"mall", "1"}},
		"no bundle's":                    {id: "old"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.Bundle = now
			w.Deployed[id(c.id)] = Deployment{Stamp: "first", Bundle: c.bundle, Init: c.init}
			if c.stored != nil {
				c.stored.ID = id(c.id)
				w.Own.Members = append(w.Own.Members, *c.stored)
			}
			w.Own.inherit(id(c.id), w.Deployed[id(c.id)], w.Listing)
			got := ""
			for _, dropped := range Judge(w.Snapshot, w.Listing, func(Member) string { return "" }) {
				got += cmp.Or(dropped.Stays, "goes")
			}
			assert.Equal(t, got, c.want)
		})
	}
}
