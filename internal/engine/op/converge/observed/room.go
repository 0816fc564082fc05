package observed

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// Room is the bytes that a deploy needs in one place, and those that are free there.
type Room struct {
	Need, Free int64
	// Folder is set for a place on this host.
	Folder string
}

// workingRoom is for Helm's files and its cache of the cluster's APIs.
// Without it zarf fails midway, and does not say why.
const workingRoom = 8 << 20

// tmpdirRoom is for what zarf has yet to unpack: an init package whole, and then each component in its turn.
func (o *Observer) tmpdirRoom(deploying []desired.Component) (*Room, error) {
	folder, err := o.Task.TempDir("room")
	if err != nil {
		return nil, err
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(folder, &disk); err != nil || disk.Blocks == 0 {
		return nil, nil //nolint:nilerr // Some file systems do not say.
	}
	//nolint:unconvert // The types vary by system.
	room := &Room{
		Free: int64(disk.Bavail) * int64(disk.Bsize), Folder: filepath.Dir(filepath.Dir(folder)),
	}
	for _, component := range deploying {
		room.Need = max(room.Need, o.Package.ComponentSize(component.ZarfComponent))
	}
	if o.Client != nil {
		room.Need += workingRoom
	}
	if o.Desired.IsInit() {
		room.Need += o.Package.Size()
	}
	return room, nil
}

// statsTime keeps a kubelet that does not answer from holding up a deploy.
const statsTime = 3 * time.Second

// registryRoom asks the kubelet, which knows it for most volumes but not for a host path.
func (o *Observer) registryRoom(ctx context.Context) (free int64, isKnown bool) {
	ctx, cancel := context.WithTimeout(ctx, statsTime)
	defer cancel()
	core := o.Client.Typed.CoreV1()
	pods, err := core.Pods(state.ZarfNamespaceName).List(ctx, metav1.ListOptions{
		LabelSelector: "app=docker-registry", FieldSelector: "status.phase=Running",
	})
	if err != nil || len(pods.Items) == 0 {
		return 0, false
	}
	summary, err := core.RESTClient().Get().Resource("nodes").Name(pods.Items[0].Spec.NodeName).
		SubResource("proxy").Suffix("stats/summary").DoRaw(ctx)
	if err != nil {
		return 0, false
	}
	return freeInRegistry(&pods.Items[0], summary)
}

// freeInRegistry finds, in a kubelet's summary, the volume on which the pod keeps the images.
func freeInRegistry(pod *corev1.Pod, summary []byte) (free int64, isKnown bool) {
	registry := pod.Spec.Containers[0]
	setting := slices.IndexFunc(registry.Env, func(v corev1.EnvVar) bool {
		return v.Name == "REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY"
	})
	if setting < 0 {
		return 0, false // It keeps them elsewhere, such as in S3.
	}
	mount := slices.IndexFunc(registry.VolumeMounts, func(m corev1.VolumeMount) bool {
		return filepath.Clean(m.MountPath) == filepath.Clean(registry.Env[setting].Value)
	})
	var stats struct {
		Pods []struct {
			PodRef struct{ UID string }
			Volume []struct {
				Name           string
				AvailableBytes *int64
			}
		}
	}
	if mount < 0 || json.Unmarshal(summary, &stats) != nil {
		return 0, false
	}
	for _, reported := range stats.Pods {
		for _, volume := range reported.Volume {
			if reported.PodRef.UID == string(pod.UID) &&
				volume.Name == registry.VolumeMounts[mount].Name && volume.AvailableBytes != nil {
				return *volume.AvailableBytes, true
			}
		}
	}
	return 0, false
}
