package kubeconfig_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

const template = `clusters: [{name: NAME, cluster: {server: "https://NAME.test", certificate-authority: ca.pem}}]
users: [{name: NAME, user: {token: token-of-NAME}}]
contexts: [{name: NAME, context: {cluster: NAME, user: NAME}}]
current-context: NAME
`

func write(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	saved := "\ufeff" + strings.NewReplacer("NAME", name, "\n", "\r\n").Replace(template)
	assert.NilError(t, os.WriteFile(path, []byte(saved), 0o600))
	return path
}

func source(t *testing.T, value any) kubeconfig.Source {
	t.Helper()
	var parsed kubeconfig.Source
	assert.NilError(t, parsed.UnmarshalParam(value))
	return parsed
}

func TestListInTheEnvironment(t *testing.T) {
	north, south := write(t, "north"), write(t, "south")
	t.Setenv("KUBECONFIG", north+":"+north+".missing:"+south)

	config, err := kubeconfig.Load(kubeconfig.Source{}, "")
	assert.NilError(t, err)
	assert.Equal(t, config.CurrentContext, "north")
	assert.Equal(t, config.Clusters["south"].CertificateAuthority, filepath.Join(filepath.Dir(south), "ca.pem"))

	config, err = kubeconfig.Load(kubeconfig.Source{}, "south")
	assert.NilError(t, err)
	assert.Equal(t, config.CurrentContext, "south")

	_, err = kubeconfig.Load(kubeconfig.Source{}, "soth")
	assert.ErrorContains(t, err, "did you mean south?")
}

func TestAWXCredential(t *testing.T) {
	t.Setenv("KUBECONFIG", write(t, "north"))
	t.Setenv("K8S_AUTH_HOST", "awx.test:6443")
	t.Setenv("K8S_AUTH_API_KEY", "awx-token\n")
	t.Setenv("K8S_AUTH_VERIFY_SSL", "False")

	config, err := kubeconfig.Load(kubeconfig.Source{}, "")
	assert.NilError(t, err)
	cluster := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	assert.Equal(t, cluster.Server, "https://awx.test:6443")
	assert.Assert(t, cluster.InsecureSkipTLSVerify)
	assert.Equal(t, strings.Join(kubeconfig.Secrets(config), ""), "awx-token")

	_, err = kubeconfig.Load(kubeconfig.Source{}, "north")
	assert.ErrorContains(t, err, "K8S_AUTH_HOST names a cluster of its own")

	config, err = kubeconfig.Load(source(t, strings.ReplaceAll(template, "NAME", "inline")), "")
	assert.NilError(t, err)
	assert.Equal(t, strings.Join(kubeconfig.Secrets(config), ""), "token-of-inline", "the parameter wins over the environment")
}

func TestContentIsNeverTakenForAPath(t *testing.T) {
	text := strings.ReplaceAll(template, "NAME", "hunter2")
	slurped := base64.StdEncoding.EncodeToString([]byte(text))
	for _, given := range []string{slurped, slurped[:76] + "\n" + slurped[76:] + "\n"} {
		config, err := kubeconfig.Load(source(t, given), "")
		assert.NilError(t, err)
		assert.Equal(t, config.CurrentContext, "hunter2")
	}

	_, err := kubeconfig.Load(source(t, strings.ReplaceAll(text, "\n", `\n`)), "")
	assert.ErrorContains(t, err, "the kubeconfig parameter is not")
	assert.Assert(t, !strings.Contains(err.Error(), "token-of"), err)

	t.Setenv("KUBECONFIG", slurped)
	_, err = kubeconfig.Load(kubeconfig.Source{}, "")
	assert.Error(t, err, "KUBECONFIG or K8S_AUTH_KUBECONFIG holds a kubeconfig in place of its path; give that in the kubeconfig parameter")
}

func TestErrors(t *testing.T) {
	_, err := kubeconfig.Load(source(t, "/nonexistent/config"), "")
	assert.ErrorIs(t, err, kubeconfig.ErrNotFound)
	assert.ErrorContains(t, err, "/nonexistent/config")

	_, err = kubeconfig.Load(source(t, map[string]any{"users": "hunter2"}), "")
	assert.ErrorContains(t, err, "is not a kubeconfig")
	assert.Assert(t, !strings.Contains(err.Error(), "hunter2"))
}
