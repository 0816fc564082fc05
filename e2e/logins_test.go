package e2e

import (
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Images take port-forwards, in zarf and in the module, which make connections of their own.
func TestLoginByOIDCReachesTheRegistry(t *testing.T) {
	t.Parallel()
	c, name, folder := cluster.Shared(t), cluster.Unique("login-images"), t.TempDir()
	issuer := server.NewIssuer(t, c.Config)
	tools.WriteFiles(t, folder, map[string]string{"config": issuer.KubeconfigWithOIDC(t)})
	args := ansible.Args{"package": fixture.App(t, name), "kubeconfig": filepath.Join(folder, "config")}

	ansible.Module(t, "zarf_package_deploy", args).Is(t, ansible.Changed)
	c.ReadyPods(t, name, "")
	assert.Equal(t, ansible.Module(t, "zarf_package_deploy", args).Is(t, ansible.OK).Text("warnings"), "")
	_, refused := issuer.Issued()
	assert.Equal(t, refused, 0)
}
