// Command demo starts a cluster, runs examples/first-playbook.yml on it twice, and removes the cluster.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	playbook = "examples/first-playbook.yml"
	app      = "hello"
)

func main() {
	log.SetFlags(0)
	if err := cluster.Check(); err != nil {
		log.Fatal(err)
	}
	t := &script{}
	assert.NilError(t, suite.Start())
	demo(t)
	t.exit()
}

func demo(t *script) {
	heading("Fetching the pinned tools")
	assert.NilError(t, tools.Fetch("tools-e2e"))
	heading("Building the collection, which is slow only the first time")
	ansible.CollectionsPath(t)
	heading("Building an init package and an app package")
	vars := ansible.Args{"init_package": fixture.FullInit(t), "app_package": fixture.App(t, app)}
	heading("Starting a cluster")
	c := cluster.Fresh(t)
	vars["registry_mode"] = c.RegistryMode()

	heading("First run of " + playbook + ", with no zarf or kubectl on PATH")
	first := play(t, c, vars).OK(t)
	assert.DeepEqual(t, first.Statuses(), []ansible.Status{ansible.Changed, ansible.Changed})

	registry := c.State(t).Registry.Address
	heading("The app's pod, whose image comes from the in-cluster registry at " + registry)
	pod := c.ReadyPods(t, app, "app="+app)[0]
	fmt.Print(c.Kubectl(t, "get", "pods", "--namespace="+app,
		"--output=custom-columns=NAME:.metadata.name,STATUS:.status.phase,IMAGE:.spec.containers[0].image").OK(t))
	assert.Assert(t, strings.HasPrefix(pod.Spec.Containers[0].Image, registry+"/"))

	heading("Second run")
	play(t, c, vars).Unchanged(t)
	heading("The second run changed nothing. Removing the cluster")
}

func heading(text string) { fmt.Printf("\n==> %s\n", text) }

// play shows the playbook's output as it comes.
func play(t *script, c *cluster.Cluster, vars ansible.Args) ansible.Run {
	started := ansible.Start(t, tools.Root(playbook), ansible.On(c), ansible.Vars(vars))
	for shown, ended := 0, false; !ended; time.Sleep(200 * time.Millisecond) {
		ended = started.Exited()
		output := started.Output(t)
		fmt.Print(output[shown:])
		shown = len(output)
	}
	return started.Wait(t)
}

// script lets the harness run outside a test.
type script struct{ failed bool }

func (*script) Helper()                         {}
func (*script) Log(args ...any)                 { log.Println(args...) }
func (*script) Logf(format string, args ...any) { log.Printf(format, args...) }
func (s *script) Fail()                         { s.failed = true }
func (s *script) Failed() bool                  { return s.failed }
func (s *script) FailNow() {
	s.Fail()
	s.exit()
}

func (s *script) Fatalf(format string, args ...any) {
	s.Logf(format, args...)
	s.FailNow()
}

// Cleanup has nothing to add: the harness registers all that matters with the suite, which exit finishes.
func (*script) Cleanup(func()) {}

func (s *script) TempDir() string {
	dir, err := os.MkdirTemp("", "demo")
	assert.NilError(s, err)
	return dir
}

func (s *script) exit() {
	if err := suite.Finish(); err != nil {
		log.Fatal(err)
	}
	if s.failed {
		os.Exit(1)
	}
	os.Exit(0)
}
