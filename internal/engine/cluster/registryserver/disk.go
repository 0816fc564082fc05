package registryserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

// These keep a kubelet that does not answer from holding up a task.
const (
	statsTime = 3 * time.Second
	dfTime    = 10 * time.Second
)

// Disk is the file system that holds the images, in bytes.
type Disk struct{ Capacity, Free int64 }

// ReadDisk is DiskOf a pod that serves.
func ReadDisk(ctx context.Context, zarf *cluster.Cluster) (*Disk, error) {
	registry, err := maintenance.Observe(ctx, zarf.Clientset)
	if err != nil {
		return nil, err
	}
	serving := registry.Serving()
	if len(serving) == 0 {
		return nil, errors.New("no pod of the registry is ready")
	}
	return DiskOf(ctx, zarf, &serving[0])
}

// DiskOf asks the kubelet, and then df in the pod, since the kubelet does not measure a host path.
// It returns nil for a registry that keeps its images on no volume.
func DiskOf(ctx context.Context, zarf *cluster.Cluster, pod *corev1.Pod) (*Disk, error) {
	mount := mountOf(pod.Spec)
	if mount.Name == "" {
		return nil, nil
	}
	if disk := inSummary(kubeletSummary(ctx, zarf, pod), pod, mount.Name); disk != nil {
		return disk, nil
	}
	disk, err := runDF(ctx, zarf, pod, mount.MountPath)
	if err != nil {
		return nil, fmt.Errorf("the kubelet gave no figure for its volume, and df failed in its pod: %w", err)
	}
	return disk, nil
}

func kubeletSummary(ctx context.Context, zarf *cluster.Cluster, pod *corev1.Pod) []byte {
	ctx, cancel := context.WithTimeout(ctx, statsTime)
	defer cancel()
	summary, _ := zarf.Clientset.CoreV1().RESTClient().Get().Resource("nodes").Name(pod.Spec.NodeName).
		SubResource("proxy").Suffix("stats/summary").DoRaw(ctx)
	return summary
}

func inSummary(summary []byte, pod *corev1.Pod, volume string) *Disk {
	var stats struct {
		Pods []struct {
			PodRef struct{ UID string }
			Volume []struct {
				Name           string
				CapacityBytes  int64
				AvailableBytes *int64
			}
		}
	}
	if json.Unmarshal(summary, &stats) != nil {
		return nil
	}
	for _, reported := range stats.Pods {
		for _, measured := range reported.Volume {
			if reported.PodRef.UID == string(pod.UID) && measured.Name == volume && measured.AvailableBytes != nil {
				return &Disk{Capacity: measured.CapacityBytes, Free: *measured.AvailableBytes}
			}
		}
	}
	return nil
}

func runDF(ctx context.Context, zarf *cluster.Cluster, pod *corev1.Pod, folder string) (*Disk, error) {
	ctx, cancel := context.WithTimeout(ctx, dfTime)
	defer cancel()
	executor, err := kube.Executor(zarf, pod, &corev1.PodExecOptions{
		Container: pod.Spec.Containers[0].Name, Command: []string{"df", "-Pk", folder}, Stdout: true,
	})
	if err != nil {
		return nil, err
	}
	var output strings.Builder
	if err := executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &output}); err != nil {
		return nil, err
	}
	return inDF(output.String())
}

// dfFigures are the size, what is used and what is free, in KiB. The names around them may hold spaces.
var dfFigures = regexp.MustCompile(`\s([1-9]\d{0,14})\s+\d+\s+(\d{1,15})\s+\d+%\s`)

func inDF(output string) (*Disk, error) {
	figures := dfFigures.FindStringSubmatch(output)
	if figures == nil {
		return nil, errors.New("it printed no size")
	}
	capacity, _ := strconv.ParseInt(figures[1], 10, 64)
	free, _ := strconv.ParseInt(figures[2], 10, 64)
	return &Disk{Capacity: capacity << 10, Free: free << 10}, nil
}
