package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/k3d-io/k3d/v5/pkg/config"
	configtypes "github.com/k3d-io/k3d/v5/pkg/config/types"
	"github.com/k3d-io/k3d/v5/pkg/config/v1alpha5"
	"github.com/k3d-io/k3d/v5/pkg/runtimes"
)

const (
	k3sImage   = "docker.io/rancher/k3s:v1.34.3-k3s1"
	infraLabel = "adrp.xyz/is-infra=true"
	auditDir   = "/var/log/e2e-audit"
)

var (
	servers  = []string{"server:*"}
	allNodes = []string{"server:*", "agent:*"}
)

// request is the cluster that the harness asks for.
type request struct {
	name string
	// dir holds audit/policy.yaml and images.tar, and receives kubeconfig.
	dir       string
	baseImage string
	apiPort   string
	storage   bool
}

func (r request) simpleConfig() (v1alpha5.SimpleConfig, error) {
	images, err := filepath.EvalSymlinks(filepath.Join(r.dir, "images.tar"))
	args := []v1alpha5.K3sArgWithNodeFilters{
		{Arg: "--disable=traefik", NodeFilters: servers},
		{Arg: "--disable=metrics-server", NodeFilters: servers},
		{Arg: "--kube-apiserver-arg=audit-policy-file=" + auditDir + "/policy.yaml", NodeFilters: servers},
		{Arg: "--kube-apiserver-arg=audit-log-path=" + auditDir + "/log", NodeFilters: servers},
		// In proxy mode zarf's injector borrows the pause image, and only the base image holds the fixtures' injector.
		{Arg: "--pause-image=" + r.baseImage, NodeFilters: allNodes},
	}
	if !r.storage {
		args = append(args, v1alpha5.K3sArgWithNodeFilters{Arg: "--disable=local-storage", NodeFilters: servers})
	}
	return v1alpha5.SimpleConfig{
		TypeMeta:   configtypes.TypeMeta{APIVersion: v1alpha5.ApiVersion, Kind: "Simple"},
		ObjectMeta: configtypes.ObjectMeta{Name: r.name},
		Servers:    1,
		Agents:     1,
		Image:      k3sImage,
		ExposeAPI:  v1alpha5.SimpleExposureOpts{HostIP: "127.0.0.1", HostPort: r.apiPort},
		Volumes: []v1alpha5.VolumeWithNodeFilters{
			{Volume: filepath.Join(r.dir, "audit") + ":" + auditDir, NodeFilters: servers},
			// k3s imports this folder before it starts any pod.
			{Volume: images + ":/var/lib/rancher/k3s/agent/images/fixtures.tar", NodeFilters: allNodes},
		},
		Options: v1alpha5.SimpleConfigOptions{
			K3dOptions: v1alpha5.SimpleConfigOptionsK3d{Wait: true, Timeout: 5 * time.Minute},
			K3sOptions: v1alpha5.SimpleConfigOptionsK3s{
				ExtraArgs:  args,
				NodeLabels: []v1alpha5.LabelWithNodeFilters{{Label: infraLabel, NodeFilters: allNodes}},
			},
		},
	}, err
}

// clusterConfig takes the request through the steps that `k3d cluster create` does. None of them needs Docker.
func (r request) clusterConfig(ctx context.Context) (*v1alpha5.ClusterConfig, error) {
	simple, err := r.simpleConfig()
	if err != nil {
		return nil, err
	}
	if err := config.ProcessSimpleConfig(&simple); err != nil {
		return nil, err
	}
	cluster, err := config.TransformSimpleToClusterConfig(ctx, runtimes.Docker, simple, "")
	if err != nil {
		return nil, err
	}
	if cluster, err = config.ProcessClusterConfig(*cluster); err != nil {
		return nil, err
	}
	return cluster, config.ValidateClusterConfig(ctx, runtimes.Docker, *cluster)
}
