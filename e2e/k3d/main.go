// Command k3d creates and deletes the harness's k3d clusters. It is a Go module of its own, outside the workspace,
// because k3d and zarf need different major versions of Docker's client.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"path/filepath"
	"strconv"

	"github.com/k3d-io/k3d/v5/cmd/util"
	"github.com/k3d-io/k3d/v5/pkg/client"
	"github.com/k3d-io/k3d/v5/pkg/runtimes"
	"github.com/k3d-io/k3d/v5/pkg/types"
	"github.com/k3d-io/k3d/v5/version"
)

// k3dVersion chooses k3d's helper images, which would otherwise be "latest". It follows go.mod.
const k3dVersion = "v5.8.3"

func main() {
	version.Version = k3dVersion
	var r request
	flag.StringVar(&r.name, "name", "", "the cluster's name")
	flag.StringVar(&r.dir, "dir", "", "the folder that holds audit/policy.yaml and images.tar, and receives kubeconfig")
	flag.StringVar(&r.baseImage, "base-image", "", "the image in images.tar")
	flag.BoolVar(&r.storage, "storage", true, "keep k3s's local storage")
	flag.Parse()

	err := errors.New("usage: k3d FLAGS create|delete")
	switch flag.Arg(0) {
	case "create":
		err = create(context.Background(), r)
	case "delete":
		err = remove(context.Background(), r.name)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func create(ctx context.Context, r request) error {
	port, err := util.GetFreePort()
	if err != nil {
		return err
	}
	r.apiPort = strconv.Itoa(port)
	config, err := r.clusterConfig(ctx)
	if err != nil {
		return err
	}
	if err := client.ClusterRun(ctx, runtimes.Docker, config); err != nil {
		return err
	}
	kubeconfig, err := client.KubeconfigGet(ctx, runtimes.Docker, &config.Cluster)
	if err != nil {
		return err
	}
	return client.KubeconfigWriteToPath(ctx, kubeconfig, filepath.Join(r.dir, "kubeconfig"))
}

// remove also clears up after a create that failed midway.
func remove(ctx context.Context, name string) error {
	cluster, err := client.ClusterGet(ctx, runtimes.Docker, &types.Cluster{Name: name})
	if errors.Is(err, client.ClusterGetNoNodesFoundError) {
		return nil
	} else if err != nil {
		return err
	}
	return client.ClusterDelete(ctx, runtimes.Docker, cluster, types.ClusterDeleteOpts{SkipRegistryCheck: true})
}
