package k3s

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

func TestParseUnit(t *testing.T) {
	folder := t.TempDir()
	config, none := filepath.Join(folder, "config.yaml"), " -c "+filepath.Join(folder, "none")
	assert.NilError(t, os.WriteFile(config, []byte("data-dir: /data\nwrite-kubeconfig: /configured\n"), 0o600))
	const (
		zarfs = "ExecStartPre=-/sbin/modprobe -d /not/this\nExecStart=/usr/sbin/k3s server --write-kubeconfig-mode=700 --write-kubeconfig /root/.kube/config"
		ca    = "/server/tls/server-ca.crt"
	)
	for unit, want := range map[string]Server{
		zarfs + none + " --disable traefik\n":                        {"/root/.kube/config", defaultDataFolder + ca},
		zarfs + none + ` -o "/my folder/config" --data-dir=/srv`:     {"/my folder/config", "/srv" + ca},
		zarfs + " --config " + config:                                {"/root/.kube/config", "/data" + ca},
		"ExecStart=/bin/k3s \\\n  server \\\n '-c' '" + config + "'": {"/configured", "/data" + ca},
		"ExecStart=/bin/k3s server" + none + " -d":                   {defaultKubeconfig, defaultDataFolder + ca},
	} {
		got, err := parseUnit(unit)
		assert.NilError(t, err)
		assert.Equal(t, got, want, unit)
	}
	_, err := parseUnit(zarfs + ` --token "hunter2`)
	assert.Error(t, err, "cannot read the arguments of the k3s service: Unterminated double-quoted string; check the quotes in K3S_ARGS")
}
