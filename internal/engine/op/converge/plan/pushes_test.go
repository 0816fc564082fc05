package plan

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// withImages has every component deploy, and gives the named ones an image.
func withImages(names string, edits ...func(*world)) func(*world) {
	return func(w *world) {
		w.want.Params.Force, w.seen.State.RegistryInfo.Address = true, "registry.test"
		for name := range strings.SplitSeq(names, ",") {
			w.component(name).Images = []string{name + ":1"}
		}
		for _, edit := range edits {
			edit(w)
		}
	}
}

func registryIsDown(w *world) {
	w.preview.Images.Err = fmt.Errorf("%w the registry", artifact.ErrUnreachable)
}

func TestImagesWaitOnlyForActions(t *testing.T) {
	before := func(name string) func(*world) {
		return func(w *world) { w.component(name).Actions.OnDeploy.Before = command() }
	}
	for name, test := range map[string]struct {
		edit   func(*world)
		pushes string
	}{
		"no action":             {withImages("a,b,c"), "first: a, ahead b c; in b: b; in c: c"},
		"its own before action": {withImages("a,b,c", before("a")), "in a: a, ahead b c; in b: b; in c: c"},
		"a later one's":         {withImages("a,b,c", before("b")), "first: a; in b: b, ahead c; in c: c"},
		"one with no image":     {withImages("a,c", before("b")), "first: a; in c: c"},
		"after the last image":  {withImages("a,b", before("c")), "first: a, ahead b; in b: b"},
		"an after action":       {withImages("a,b", func(w *world) { w.component("a").Actions.OnDeploy.After = command() }), "first: a; in b: b"},
		"an onFailure action":   {withImages("a,b", func(w *world) { w.component("a").Actions.OnDeploy.OnFailure = command() }), "first: a, ahead b; in b: b"},
		"a wait": {withImages("b", func(w *world) {
			w.component("a").Actions.OnDeploy.OnSuccess = []v1alpha1.ZarfComponentAction{{Wait: &v1alpha1.ZarfComponentActionWait{}}}
		}), "in b: b"},
		"a registry that an earlier component may start": {withImages("b,c", registryIsDown), "in b: b, ahead c; in c: c"},
		"that none can": {withImages("a", registryIsDown), "first: a"},
		"a variable that no action could be given": {withImages("a,b", before("b"), func(w *world) { w.set("CA", strings.Repeat("x", 200_000)) }), "first: a; first: b"},
		"a first component with no image":          {withImages("b,c"), "first: , ahead b c; in b: b; in c: c"},
		"a registry that has them all":             {withImages("a,b", func(w *world) { w.preview.Images.Missing = &artifact.Missing{} }), "first: a b"},
		"variables that fill an environment": {withImages("a,b", func(w *world) {
			w.set("CA", strings.Repeat("x", 100_000))
			w.set("KEY", strings.Repeat("x", 100_000))
		}), "first: a b"},
		"connected": {withImages("a", func(w *world) { w.want.Connected = true }), ""},
		"an init":   {withImages("a", func(w *world) { w.want.Definition.Kind = v1alpha1.ZarfInitConfig }), ""},
	} {
		w := newWorld()
		test.edit(w)
		var pushes []string
		for _, push := range w.plan(t).Pushes {
			when := "first"
			if push.During != "" {
				when = "in " + push.During
			}
			described := when + ": " + strings.Join(desired.Names(push.Images.Components), " ")
			if len(push.Ahead) > 0 {
				described += ", ahead " + strings.Join(desired.Names(push.Ahead), " ")
			}
			pushes = append(pushes, described)
		}
		assert.Check(t, strings.Join(pushes, "; ") == test.pushes, "%s: %v", name, pushes)
	}
}

func TestWhatWouldStopAPush(t *testing.T) {
	const all = "a,b,c"
	badLogin := func(w *world) { w.preview.Images.Err = errors.New("the registry refused the login") }
	check(t, map[string]rule{
		"a bad login":            {edit: withImages("a", badLogin), refusal: "refused the login"},
		"in check mode":          {edit: withImages("a", badLogin, inCheckMode), refusal: "refused the login"},
		"a registry that's down": {edit: withImages("a", registryIsDown, inCheckMode), deploy: all, warning: "this task will fail: cannot reach"},
		"a full volume": {edit: withImages("a", func(w *world) { w.preview.Images.Room = &artifact.Room{Need: 2e9, Free: 1e9} }),
			refusal: "need 2.0 GB in zarf's registry, and its volume has 1.0 GB free"},
		"just enough": {edit: withImages("a", func(w *world) { w.preview.Images.Room = &artifact.Room{Need: 1, Free: 1} }), deploy: all},
		"a full tmpdir": {edit: deployingB(func(w *world) { w.preview.Tmpdir = &observed.Room{Need: 2e6, Folder: "/small"} }),
			refusal: "no space left in /small for this deploy: zarf needs 2.0 MB"},
	})
}

func TestWhatWouldStopAGitPush(t *testing.T) {
	answers := func(repos observed.Repos, edits ...func(*world)) func(*world) {
		return withImages("a", append(edits, func(w *world) { w.preview.Images.Repos = map[string]observed.Repos{"a": repos} })...)
	}
	diverged := observed.Repos{Findings: []artifact.Finding{{Detail: "side has diverged", StopsPush: true}}}
	action := func(w *world) { w.component("a").Actions.OnDeploy.Before = command() }
	down := observed.Repos{Err: fmt.Errorf("%w the git server", artifact.ErrUnreachable)}
	check(t, map[string]rule{
		"a diverged branch":       {edit: answers(diverged), refusal: "would fail: side has diverged"},
		"in check mode":           {edit: answers(diverged, inCheckMode), refusal: "would fail: side has diverged"},
		"that an action may mend": {edit: answers(diverged, inCheckMode, action), deploy: "a,b,c", warning: "this task will fail"},
		"a moved tag":             {edit: answers(observed.Repos{Findings: []artifact.Finding{{Detail: "moved"}}}), deploy: "a,b,c"},
		"a bad login":             {edit: answers(observed.Repos{Err: errors.New("refused the login")}), refusal: "refused the login"},
		"a server that is down":   {edit: answers(down, inCheckMode), deploy: "a,b,c", warning: "cannot reach the git server"},
	})
}
