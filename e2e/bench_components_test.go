package e2e

import (
	"fmt"
	"os/exec"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// manyComponents is a package of required components, each a chart of ten ConfigMaps.
// Only the first differs between versions, and only the last reads the variable MESSAGE.
type manyComponents struct {
	name       string
	count      int
	withImages bool
}

func (m manyComponents) build(b *testing.B, version int) string {
	b.Helper()
	files := fixture.Files{"zarf.yaml": fmt.Sprintf("kind: ZarfPackageConfig\nmetadata: {name: %s, version: %d.0.0}\n"+
		"variables: [{name: MESSAGE, default: hello}]\ncomponents:\n", m.name, version)}
	for i := range m.count {
		name, text, image := fmt.Sprint("part-", i), "same", ""
		switch i {
		case 0:
			text = fmt.Sprint(version)
		case m.count - 1:
			text = "###ZARF_VAR_MESSAGE###"
		}
		if m.withImages {
			image = fmt.Sprintf("'%s/%s/%s:1'", fixture.ImageHost, m.name, name)
		}
		files[name+"/Chart.yaml"] = "{apiVersion: v2, version: 0.1.0, name: " + name + "}"
		for object := range 10 {
			files[name+"/templates/objects.yaml"] += scenario.ConfigMap(fmt.Sprint(name, "-", object), text)
		}
		files["zarf.yaml"] += fmt.Sprintf("  - {name: %s, required: true, images: [%s], charts: [{name: %[1]s, version: 0.1.0, localPath: %[1]s, namespace: %[3]s}]}\n",
			name, image, m.name)
	}
	return fixture.FromFiles(b, files)
}

func BenchmarkComponents(b *testing.B) {
	// Each side has a package of its own, since a deploy by hand of another build voids our receipts.
	named := func(name string) manyComponents { return manyComponents{cluster.Unique(name), 15, true} }
	ours, zarfs := named("bench-parts"), named("bench-parts-zarf")
	deploy := func(args ansible.Args, ran int) (*exec.Cmd, func(tools.Output)) {
		return ansible.DirectCommand(b, deployModule, args, ansible.On(cluster.Shared(b))), func(output tools.Output) {
			answer := ansible.Answer(b, output)
			assert.Assert(b, answer.Status != ansible.Failed && len(answer.Strings("zarf.componentsRan")) == ran, answer.Output)
		}
	}
	byHand := func(args ...string) (*exec.Cmd, func(tools.Output)) {
		return plainZarf(b, append([]string{"package", "deploy", "--confirm"}, args...)...)()
	}
	version, count := 1, 0
	latest := ansible.Args{"package": ours.build(b, version)}
	measure(b, func() (*exec.Cmd, func(tools.Output)) { return deploy(latest, ours.count) })
	measure(b, func() (*exec.Cmd, func(tools.Output)) { return byHand(zarfs.build(b, version)) })

	b.Run("converged", func(b *testing.B) {
		race(b,
			func() (*exec.Cmd, func(tools.Output)) { return deploy(latest, 0) },
			func() (*exec.Cmd, func(tools.Output)) { return byHand(zarfs.build(b, version)) })
	})
	b.Run("one-component", func(b *testing.B) {
		race(b,
			func() (*exec.Cmd, func(tools.Output)) {
				version++
				latest["package"] = ours.build(b, version)
				return deploy(latest, 1)
			},
			func() (*exec.Cmd, func(tools.Output)) { count++; return byHand(zarfs.build(b, 1+count)) })
	})
	b.Run("one-variable", func(b *testing.B) {
		next := func() string { count++; return fmt.Sprint("message-", count) }
		race(b,
			func() (*exec.Cmd, func(tools.Output)) {
				latest["set_variables"] = ansible.Args{"MESSAGE": next()}
				return deploy(latest, 1)
			},
			func() (*exec.Cmd, func(tools.Output)) {
				return byHand(zarfs.build(b, 1), "--set-variables=MESSAGE="+next())
			})
	})
	b.Run("first-deploy", func(b *testing.B) {
		fresh := func() string { count++; return named(fmt.Sprint("bench-parts-first-", count)).build(b, 1) }
		race(b,
			func() (*exec.Cmd, func(tools.Output)) { return deploy(ansible.Args{"package": fresh()}, ours.count) },
			func() (*exec.Cmd, func(tools.Output)) { return byHand(fresh()) })
	})
}
