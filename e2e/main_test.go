// Package e2e tests the collection through real ansible-playbook, on real clusters. See docs/contributing/testing.md.
package e2e

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"testing"

	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// testsAtOnce is more than a small machine's cores, since cluster tests mostly wait. The -parallel flag overrides it.
const testsAtOnce = "6"

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("test.parallel", testsAtOnce), cluster.Check()); err != nil {
		log.Fatal(err)
	}
	var teardownErr error
	status := env.New().Setup(
		step(suite.Start),
		step(func() error { return tools.Fetch("tools-e2e") }),
	).Finish(
		step(func() error { teardownErr = suite.Finish(); return teardownErr }),
	).Run(m)
	if teardownErr != nil {
		log.Fatal(teardownErr)
	}
	os.Exit(status)
}

func step(do func() error) env.Func {
	return func(ctx context.Context, _ *envconf.Config) (context.Context, error) { return ctx, do() }
}
