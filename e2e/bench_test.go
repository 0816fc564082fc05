package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// These run only through `make bench`. docs/reference/performance.md has the method and the figures.

func BenchmarkPackage(b *testing.B) {
	for _, size := range []struct {
		name  string
		bytes int64
	}{{"4MB", 4e6}, {"1GB", 1e9}} {
		b.Run(size.name, func(b *testing.B) {
			build := sizedPackages(b, size.bytes)
			pkg := build(cluster.Unique(fmt.Sprintf("bench-%d", size.bytes)))
			benchConverged(b, pkg)
			benchOneVariable(b, pkg)
			benchInspect(b, pkg)
			b.Run("first-deploy", func(b *testing.B) { benchFirstDeploy(b, build, size.bytes) })
		})
	}
}

// BenchmarkHuge is for peak memory, and needs 60 GB of disk.
func BenchmarkHuge(b *testing.B) {
	pkg := sizedPackages(b, 10e9)(cluster.Unique("bench-huge"))
	ansible.Direct(b, deployModule, ansible.Args{"package": pkg}, ansible.On(cluster.Shared(b))).Is(b, ansible.Changed)
	benchOneVariable(b, pkg)
}

func BenchmarkImages(b *testing.B) {
	build, name := thirtyImages(b), cluster.Unique("bench-images")
	pkg := build(name, 0)
	ansible.Direct(b, deployModule, ansible.Args{"package": pkg}, ansible.On(cluster.Shared(b))).Is(b, ansible.Changed)
	benchOneVariable(b, pkg)
	b.Run("one-image", func(b *testing.B) {
		var builds byte
		next := func() string { builds++; return build(name, builds) }
		race(b,
			func() (*exec.Cmd, func(tools.Output)) {
				return ourModule(b, deployModule, ansible.Args{"package": next()}, ansible.Changed)()
			},
			func() (*exec.Cmd, func(tools.Output)) {
				return plainZarf(b, "package", "deploy", next(), "--confirm")()
			})
	})
	b.Run("first-deploy", func(b *testing.B) { benchFirstDeploy(b, func(name string) string { return build(name, 0) }, 30) })
}

// benchOneVariable is for a package that is deployed.
func benchOneVariable(b *testing.B, pkg string) {
	b.Helper()
	b.Run("one-variable", func(b *testing.B) {
		count := 0
		next := func() string { count++; return fmt.Sprint("message-", count) }
		race(b,
			func() (*exec.Cmd, func(tools.Output)) {
				return ourModule(b, deployModule, ansible.Args{"package": pkg, "set_variables": ansible.Args{"MESSAGE": next()}}, ansible.Changed)()
			},
			func() (*exec.Cmd, func(tools.Output)) {
				return plainZarf(b, "package", "deploy", pkg, "--confirm", "--set-variables=MESSAGE="+next())()
			})
	})
}

func benchConverged(b *testing.B, pkg string) {
	b.Helper()
	args := ansible.Args{"package": pkg}
	ansible.Direct(b, deployModule, args, ansible.On(cluster.Shared(b))).Is(b, ansible.Changed)
	ours, zarfs := ourModule(b, deployModule, args, ansible.OK), plainZarf(b, "package", "deploy", pkg, "--confirm")
	b.Run("converged", func(b *testing.B) {
		race(b, ours, zarfs)
		reportFloor(b, deployModule, pkg)
	})
	b.Run("converged-no-cache", func(b *testing.B) { race(b, withNoCache(b, ours), zarfs) })
}

func benchInspect(b *testing.B, pkg string) {
	b.Helper()
	ours := ourModule(b, "zarf_package_inspect", ansible.Args{"package": pkg}, ansible.OK)
	zarfs := plainZarf(b, "package", "inspect", "definition", pkg)
	b.Run("inspect", func(b *testing.B) {
		race(b, ours, zarfs)
		reportFloor(b, "zarf_info", pkg)
	})
	b.Run("inspect-no-cache", func(b *testing.B) { race(b, withNoCache(b, ours), zarfs) })
}

func benchFirstDeploy(b *testing.B, build func(name string) string, size int64) {
	b.Helper()
	count := 0
	fresh := func(deploy func(pkg string) contender) contender {
		return func() (*exec.Cmd, func(tools.Output)) {
			count++
			name := cluster.Unique(fmt.Sprintf("bench-first-%d-%d", size, count))
			pkg := build(name)
			cmd, check := deploy(pkg)()
			return cmd, func(output tools.Output) {
				check(output)
				cluster.Shared(b).Kubectl(b, "delete", "deployment", "web", "--namespace="+name, "--cascade=foreground").OK(b)
				assert.NilError(b, os.Remove(pkg))
			}
		}
	}
	race(b,
		fresh(func(pkg string) contender {
			return ourModule(b, deployModule, ansible.Args{"package": pkg}, ansible.Changed)
		}),
		fresh(func(pkg string) contender { return plainZarf(b, "package", "deploy", pkg, "--confirm") }))
}

func BenchmarkObjects(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			args := ansible.Args{"package": manyObjects(b, cluster.Unique(fmt.Sprintf("bench-objects-%d", count)), count)}
			ansible.Direct(b, deployModule, args, ansible.On(cluster.Shared(b))).Is(b, ansible.Changed)
			race(b, ourModule(b, deployModule, args, ansible.OK), plainZarf(b, "package", "deploy", fmt.Sprint(args["package"]), "--confirm"))
		})
	}
}

func BenchmarkKubectl(b *testing.B) {
	race(b, ourModule(b, "zarf_kubectl", ansible.Args{"args": []string{"get", "namespaces"}}, ansible.OK),
		plainZarf(b, "tools", "kubectl", "get", "namespaces"))
	reportFloor(b, "zarf_kubectl", "")
}

func BenchmarkStack(b *testing.B) {
	const converged = "changed=0"
	b.Run("converged-20", func(b *testing.B) {
		packages := stackOf(b, "bench-stack", 20, func(name string) string { return fixture.App(b, name) })
		measure(b, stackPlay(b, packages, 8, ""))
		race(b, stackPlay(b, packages, 1, converged), commandLoop(b, packages))
	})
	b.Run("first-deploy-20", func(b *testing.B) {
		packages := stackOf(b, "bench-first", 20, func(name string) string { return fixture.App(b, name) })
		first := func(deploy contender) contender {
			return func() (*exec.Cmd, func(tools.Output)) {
				cmd, check := deploy()
				return cmd, func(output tools.Output) { check(output); removeStack(b, packages) }
			}
		}
		// Untimed, so that both sides find the images in the registry and on the node.
		measure(b, first(stackPlay(b, packages, 8, "")))
		race(b, first(stackPlay(b, packages, 8, "changed=1")), first(commandLoop(b, packages)))
	})
	// A node takes 110 pods, so these have none. Their first 20 are the yardstick.
	b.Run("converged-200", func(b *testing.B) {
		packages := stackOf(b, "bench-many", 200, func(name string) string { return fixture.Settings(b, name) })
		measure(b, stackPlay(b, packages, 4, ""))
		raceAs(b, [2]string{"of-200", "of-20"}, stackPlay(b, packages, 1, converged), stackPlay(b, packages[:20], 1, converged))
	})
}

// BenchmarkInit comes last, since zarf's init replaces the registry's pod.
func BenchmarkInit(b *testing.B) {
	c, pkg := cluster.Shared(b), fixture.FullInit(b)
	args := ansible.Args{"init_package": pkg, "components": "git-server"}
	converged := func() (*exec.Cmd, func(tools.Output)) {
		// zarf's own init has salted the registry's passwords anew, so adopt what it left first.
		c.Kubectl(b, "delete", "secret", "zarf-ansible.init", "--namespace=zarf", "--ignore-not-found").OK(b)
		ansible.Direct(b, "zarf_init", args, ansible.On(c)).Is(b, ansible.OK)
		return ourModule(b, "zarf_init", args, ansible.OK)()
	}
	race(b, converged, plainZarf(b, "init", pkg, "--components=git-server", "--confirm"))
	reportFloor(b, "zarf_init", pkg)
}
