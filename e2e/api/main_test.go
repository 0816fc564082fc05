// Package api tests the modules' programs against a bare API server, which needs no root. See docs/contributing/testing.md.
package api

import (
	"errors"
	"flag"
	"log"
	"os"
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const deployModule = "zarf_package_deploy"

// testsAtOnce is more than a small machine's cores, since a deploy also waits. The -parallel flag overrides it.
const testsAtOnce = "4"

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("test.parallel", testsAtOnce), tools.Fetch("tools-cluster"), suite.Start()); err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	if err := suite.Finish(); err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

// newApp builds e2e/testdata/drift/<source> for the shared server.
func newApp(t *testing.T, name, source string, options ...fixture.Option) *scenario.App {
	t.Helper()
	return scenario.New(t, cluster.SharedBare(t), name, source, options...)
}
