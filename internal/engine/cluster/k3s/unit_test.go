package k3s

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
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
		got, err := parseUnit(filepath.Join(folder, "k3s.service"), unit)
		assert.NilError(t, err)
		assert.Equal(t, got, want, unit)
	}
	_, err := parseUnit(filepath.Join(folder, "k3s.service"), zarfs+` --token "hunter2`)
	assert.Error(t, err, "cannot read the arguments of the k3s service: Unterminated double-quoted string; check the quotes in K3S_ARGS")
}

func TestEverySourceOfSettingsHasItsRank(t *testing.T) {
	const unit = "[Service]\nEnvironmentFile=-DIR/default/%N\nEnvironmentFile=-DIR/sysconfig/%N\nExecStart=/usr/sbin/k3s server -c DIR/config.yaml"
	type files = map[string]string
	for name, test := range map[string]struct {
		files            files
		args             string
		data, kubeconfig string
	}{
		"nothing": {data: defaultDataFolder},
		"drop-ins with no config file, by name": {files: files{
			"config.yaml.d/a.yaml": "data-dir: /a\nwrite-kubeconfig: /k", "config.yaml.d/b.YML": "data-dir: /b",
			"config.yaml.d/c.txt": "data-dir: /c", "config.yaml.d/d.yaml/e.yaml": "data-dir: /e", "config.yaml.d/f.yaml": "# empty",
		}, data: "/b", kubeconfig: "/k"},
		"a drop-in over the config file": {files: files{"config.yaml": "data-dir: /c", "config.yaml.d/a.yaml": "data-dir+: [/x, /a]"}, data: "/a"},
		"an argument over a drop-in":     {files: files{"config.yaml.d/a.yaml": "data-dir: /a"}, args: " -d /arg", data: "/arg"},
		"the later environment file": {files: files{
			"default/k3s": "K3S_DATA_DIR=/first\nK3S_KUBECONFIG_OUTPUT='/my k'", "sysconfig/k3s": "K3S_TOKEN=it's\n K3S_DATA_DIR = \"/second\"\n#K3S_DATA_DIR=/no",
		}, data: "/second", kubeconfig: "/my k"},
		"the config file over the environment": {files: files{"default/k3s": "K3S_DATA_DIR=/env", "config.yaml": "d: /c"}, data: "/c"},
		"K3S_CONFIG_FILE over --config": {files: files{
			"default/k3s": "K3S_CONFIG_FILE=DIR/other.yaml", "config.yaml": "data-dir: /c", "other.yaml.d/a.yml": "data-dir: /other",
		}, data: "/other"},
		"an environment file over Environment": {files: files{
			"k3s.service.d/a.conf": "Environment=K3S_DATA_DIR=/unit \"K3S_KUBECONFIG_OUTPUT=/my k\"", "default/k3s": "K3S_DATA_DIR=/env",
		}, data: "/env", kubeconfig: "/my k"},
		"a list of files that is reset": {files: files{"k3s.service.d/a.conf": "EnvironmentFile=", "default/k3s": "K3S_DATA_DIR=/env"}, data: defaultDataFolder},
		"variables in the arguments": {
			files: files{"default/k3s": "MORE=--debug -d /more\nBASE=/srv"}, args: " $MORE -o ${BASE}/k", data: "/more", kubeconfig: "/srv/k",
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for name, text := range test.files {
				path := filepath.Join(folder, name)
				assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o700))
				assert.NilError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "DIR/", folder+"/")), 0o600))
			}
			got, err := parseUnit(filepath.Join(folder, "k3s.service"), strings.ReplaceAll(unit, "DIR/", folder+"/")+test.args)
			assert.NilError(t, err)
			assert.Equal(t, got, Server{cmp.Or(test.kubeconfig, defaultKubeconfig), test.data + "/server/tls/server-ca.crt"})
		})
	}
}
