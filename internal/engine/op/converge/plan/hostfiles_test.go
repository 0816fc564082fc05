package plan

import (
	"errors"
	"io/fs"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
)

func TestAHostFileThatNoDeployWroteIsKept(t *testing.T) {
	mine := drift.Occupant{File: drift.File{Path: "/etc/x", SHA256: "mine"}, KeepAs: "/etc/.x.kept"}
	meets := func(found drift.Occupant) func(*world) {
		return func(w *world) { w.rendered["b"].Occupants = []drift.Occupant{found} }
	}
	wrote := func(sum string) func(*world) {
		return func(w *world) { w.receipt("a").Files = []drift.File{{Path: "/etc/x", SHA256: sum}} }
	}
	givesUp := func(w *world) { w.want.Params.KeepData = false }
	folder := meets(drift.Occupant{File: drift.File{Path: "/etc", Mode: fs.ModeDir}, Inside: []drift.File{mine.File}})
	uncopyable := meets(drift.Occupant{File: mine.File, Denied: errors.New("read-only")})
	unreadable := meets(drift.Occupant{Denied: errors.New("permission denied")})
	const kept = "/etc/x is not as a deploy left it, so a copy is kept as /etc/.x.kept"
	check(t, map[string]rule{
		"someone else's":         {edit: deployingB(meets(mine)), deploy: "b", warning: kept},
		"in check mode":          {edit: deployingB(meets(mine), inCheckMode), deploy: "b", warning: kept},
		"one that was edited":    {edit: deployingB(meets(mine), wrote("ours")), deploy: "b", warning: kept},
		"an earlier build's":     {edit: deployingB(meets(mine), wrote("mine")), deploy: "b"},
		"with no keep_data":      {edit: deployingB(meets(mine), givesUp), deploy: "b"},
		"a folder under a link":  {edit: deployingB(folder), refusal: "would delete the folder"},
		"that a build filled":    {edit: deployingB(folder, wrote("mine")), deploy: "b"},
		"no room for the copy":   {edit: deployingB(uncopyable), refusal: "read-only"},
		"that needs none":        {edit: deployingB(uncopyable, wrote("mine")), deploy: "b"},
		"that is given up":       {edit: deployingB(folder, givesUp), deploy: "b"},
		"one that is unreadable": {edit: deployingB(unreadable), refusal: "permission denied"},
		"to check mode":          {edit: deployingB(unreadable, inCheckMode), deploy: "b", warning: "permission denied"},
	})

	w := newWorld()
	deployingB(meets(mine))(w)
	assert.DeepEqual(t, stepOf(w.plan(t), flow.KeepFile).Work, any(mine))
}
