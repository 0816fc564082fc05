package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/k3d-io/k3d/v5/pkg/types"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"gotest.tools/v3/fs"
)

func TestK3dAcceptsTheConfig(t *testing.T) {
	for _, storage := range []bool{true, false} {
		t.Run(fmt.Sprintf("storage=%t", storage), func(t *testing.T) {
			dir := fs.NewDir(t, "cluster", fs.WithDir("audit"), fs.WithFile("images.tar", "")).Path()
			r := request{name: "zarf-test", dir: dir, baseImage: "registry.test/pause:1", apiPort: "16443", storage: storage}
			config, err := r.clusterConfig(t.Context())
			assert.NilError(t, err)
			assert.Assert(t, !config.KubeconfigOpts.UpdateDefaultKubeconfig)
			assert.Equal(t, config.KubeAPI.Binding.HostIP, "127.0.0.1")

			roles := map[types.Role]int{}
			for _, node := range config.Nodes {
				roles[node.Role]++
				if node.Role == types.LoadBalancerRole {
					continue
				}
				assert.Equal(t, node.K3sNodeLabels["adrp.xyz/is-infra"], "true")
				assert.Assert(t, cmp.Contains(node.Args, "--pause-image=registry.test/pause:1"))
				assert.Assert(t, cmp.Contains(strings.Join(node.Volumes, " "), filepath.Join(dir, "images.tar")+":"))
				if node.Role == types.ServerRole {
					assert.Assert(t, cmp.Contains(node.Args, "--disable=traefik"))
					assert.Equal(t, slices.Contains(node.Args, "--disable=local-storage"), !storage)
				}
			}
			assert.DeepEqual(t, roles, map[types.Role]int{types.ServerRole: 1, types.AgentRole: 1, types.LoadBalancerRole: 1})
		})
	}
}

func TestHelperImagesFollowGoMod(t *testing.T) {
	goMod, err := os.ReadFile("go.mod")
	assert.NilError(t, err)
	assert.Assert(t, cmp.Contains(string(goMod), "github.com/k3d-io/k3d/v5 "+k3dVersion+"\n"))
}
