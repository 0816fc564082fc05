package e2e

import (
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// driftApp is a scenario.App on the shared cluster, as a type that this package's tests can add methods to.
type driftApp struct{ *scenario.App }

func newDriftApp(t *testing.T, name, source string, options ...fixture.Option) *driftApp {
	t.Helper()
	return &driftApp{scenario.New(t, cluster.Shared(t), name, source, options...)}
}

func (a *driftApp) with(extra ansible.Args) *driftApp { return &driftApp{a.With(extra)} }
