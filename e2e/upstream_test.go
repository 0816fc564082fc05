package e2e

import (
	"path/filepath"
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// These come from the linked zarf's source, with our sleeping image in place of theirs.
func TestZarfsOwnPackagesSettleAndGo(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"src/test/packages/28-helm-no-wait", "src/test/packages/36-health-checks", "examples/values-templating"} {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			const image = fixture.ImageHost + "/apps/upstream:1"
			pkg := fixture.Package(t, filepath.Join(tools.ZarfSource(t), folder),
				fixture.Replace("ghcr.io/stefanprodan/podinfo:6.4.0", image), fixture.Replace("docker.io/library/nginx:1.29.2", image),
				fixture.Replace("replicas: 3", "replicas: 1"))
			on, args := ansible.On(cluster.Shared(t)), ansible.Args{"package": pkg, "directory": t.TempDir()}
			ansible.Direct(t, deployModule, args, on).Is(t, ansible.Changed)
			ansible.Direct(t, deployModule, args, on).Is(t, ansible.OK)
			ansible.Direct(t, "zarf_package_remove", args, on, ansible.Check()).Is(t, ansible.Changed)
			ansible.Direct(t, "zarf_package_remove", args, on).Is(t, ansible.Changed)
		})
	}
}
