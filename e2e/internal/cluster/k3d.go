package cluster

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// k3d runs k3s in Docker, through the driver in e2e/k3d.
type k3d struct{}

func (k3d) usable() error {
	if err := exec.Command("docker", "version").Run(); err != nil {
		return fmt.Errorf("k3d needs a Docker engine, and `docker version` failed: %w", err)
	}
	return nil
}

func (k3d) start(t suite.T, dir string, s settings) machine {
	t.Helper()
	source := tools.Root("e2e/k3d")
	driver := filepath.Join(tools.Cached(t, "k3d", tools.HashTree(t, source), func(out string) {
		build := tools.Command("go", "build", "-C", source, "-trimpath", "-o", filepath.Join(out, "driver"))
		build.Env = append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0")
		tools.Run(t, build).OK(t)
	}), "driver")
	name := "-name=zarf-" + tools.Key(t, dir)[:8]
	m := machine{failure: func() error { return nil }, stop: func() error { return nil }}
	if s.keep {
		tools.WriteFiles(t, dir, map[string]string{
			"stop": fmt.Sprintf("#!/bin/sh\n'%s' %s delete && rm -r '%s'\n", driver, name, dir),
		})
	} else {
		m.stop = suite.Defer(func() error {
			if output, err := exec.Command(driver, name, "delete").CombinedOutput(); err != nil {
				return fmt.Errorf("deleting the k3d cluster: %w\n%s", err, output)
			}
			return os.RemoveAll(dir)
		})
	}
	tools.Run(t, tools.Command(driver, name, "-dir="+dir, "-base-image="+fixture.BaseImage,
		"-storage="+strconv.FormatBool(!s.noStorage), "create")).OK(t)
	return m
}

func (k3d) listen(string, string) (net.Listener, error) {
	return nil, errors.New("k3d's nodes cannot reach this machine's loopback: this test needs E2E_PROVIDER=native")
}
