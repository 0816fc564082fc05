package registryserver

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestTheKubeletsFigures(t *testing.T) {
	const other = `{"podRef": {"uid": "other"}, "volume": [{"name": "data", "availableBytes": 1}]}`
	pod := &corev1.Pod{}
	pod.UID = "ours"
	for volumes, want := range map[string]*Disk{
		`{"name": "config", "availableBytes": 2}, {"name": "data", "capacityBytes": 900, "availableBytes": 300}`: {900, 300},
		`{"name": "data", "capacityBytes": 900, "availableBytes": 0}`:                                            {900, 0},
		`{"name": "config", "availableBytes": 2}`:                                                                nil,
		`{"name": "data"}`: nil,
		`not JSON`:         nil,
	} {
		summary := `{"pods": [` + other + `, {"podRef": {"uid": "ours"}, "volume": [` + volumes + `]}]}`
		assert.Check(t, cmp.DeepEqual(inSummary([]byte(summary), pod, "data"), want), volumes)
	}
}

func TestTheFiguresOfDF(t *testing.T) {
	const heading = "Filesystem 1024-blocks Used Available Capacity Mounted on\n"
	for line, want := range map[string]*Disk{
		"/dev/sda1   20480 10240 9216  53% /var/lib/registry\n":   {20 << 20, 9 << 20},
		"//nas/share 2 1024 1024 0 100% /var/lib/registry\n":      {1 << 20, 0},
		"fuse 0 0 0 0% /var/lib/registry\n":                       nil,
		"df: /var/lib/registry: can't find its mount point\n":     nil,
		"odd 99999999999999999999 1 99999999999999999999 1% /a\n": nil,
	} {
		disk, err := inDF(heading + line)
		assert.Check(t, cmp.DeepEqual(disk, want), line)
		assert.Check(t, (err != nil) == (want == nil), line)
	}
}
