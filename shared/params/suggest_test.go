package params_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func TestOnlyNearNamesAreSuggested(t *testing.T) {
	names := strings.Fields("tmpdir context kubeconfig directory set_variables sensitive_variables log_file log_level db db.login.dsn force web1 web2")
	for wrong, want := range map[string]string{
		"contxt":          "did you mean context?",
		"KubeConfig":      "did you mean kubeconfig?",
		"log-file":        "did you mean log_file?",
		"logfile":         "did you mean log_file?",
		"bd":              "did you mean db?",
		"dsn":             "did you mean db.login.dsn?",
		"web3":            "did you mean web1 or web2?",
		"variables":       "did you mean sensitive_variables or set_variables?",
		"kubeconfig_path": "did you mean kubeconfig?",
		"timeout":         "no known name is near it",
		"os":              "no known name is near it",
		"x":               "no known name is near it",
		"":                "no known name is near it",
	} {
		assert.Check(t, cmp.Equal(params.Suggest(wrong, names), want), wrong)
	}
	assert.Equal(t, params.Suggest("cache", []string{"web", "db"}), "choose from: db, web")
	assert.Equal(t, params.Suggest("cache", nil), "there are none")
}
