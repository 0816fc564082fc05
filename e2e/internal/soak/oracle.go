package soak

import (
	"maps"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// freshDeploy is what zarf's command line makes of a task on a cluster that has never seen its packages.
type freshDeploy struct {
	objects, manifests objects
	// failure is zarf's output, if it failed.
	failure string
}

// command is the task's own package on zarf's command line.
func (s *sequence) command(of generate.Task) []string {
	flags, err := of.Inputs.Flags(s.dir)
	assert.NilError(s.t, err)
	return append([]string{"package", "deploy", s.build(of.Package), "--confirm", "--timeout=" + timeout}, flags...)
}

// freshDeploy takes a stack's packages one by one, since neither needs the other.
func (s *sequence) freshDeploy() freshDeploy {
	all := freshDeploy{objects: objects{}, manifests: objects{}}
	for _, item := range s.Items() {
		// No object shows the package's version.
		unnumbered := item
		unnumbered.Package.Build = 0
		key := tools.Key(s.t, unnumbered.Package.Files(), unnumbered.Inputs)
		if _, found := s.fresh[key]; !found {
			s.fresh[key] = s.deployAfresh(item)
		}
		maps.Copy(all.objects, s.fresh[key].objects)
		maps.Copy(all.manifests, s.fresh[key].manifests)
		all.failure += s.fresh[key].failure
	}
	return all
}

func (s *sequence) deployAfresh(task generate.Task) freshDeploy {
	empty := s.empty
	if s.live.kinds[generate.CRD] {
		// The last one's CRD may not be gone yet.
		empty.kinds = map[generate.Kind]bool{generate.CRD: true}
		empty.snapshot(s.t)
	}
	empty.kinds = map[generate.Kind]bool{}
	addKinds(empty.kinds, task.Package)
	output := empty.zarf(s.t, append(s.command(task), "--log-level=warn")...)
	if strings.Contains(output.Stderr, "cannot be imported into the current release") {
		// Two of the package's releases hold one object, for which the task needed take_ownership too.
		empty.wipe(s.t, empty.snapshot(s.t))
		output = empty.zarf(s.t, append(s.command(task), "--log-level=warn", "--take-ownership")...)
	}
	made := empty.snapshot(s.t)
	empty.wipe(s.t, made)
	fresh := freshDeploy{objects: made.objects, manifests: made.manifests(s.t)}
	if output.ExitCode != 0 {
		fresh.failure = output.Stderr
	}
	return fresh
}
