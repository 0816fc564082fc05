package gitea

import (
	"regexp"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// The administrator's password is the push password. zarf pastes it between double quotes in the chart's values.
// The chart puts it in the pod's environment, and sets the account's password from there at each start.

// PasswordVariable is the environment variable in which the chart gives its pod the password.
const PasswordVariable = "GITEA_ADMIN_PASSWORD"

// UnfitText describes what FitsInit rejects.
const UnfitText = `a double quote, a backslash, a control character, $$, $(NAME) or ###ZARF_`

var adminPasswordPath = []string{"gitea", "admin", "password"}

// AdminPassword returns the password in a release's values, or nothing.
func AdminPassword(release *kube.Release) string {
	password, _, _ := unstructured.NestedString(release.Config, adminPasswordPath...)
	return password
}

// SetAdminPassword puts a password in a release's values. It stores nothing.
func SetAdminPassword(release *kube.Release, password string) error {
	return unstructured.SetNestedField(release.Config, password, adminPasswordPath...)
}

// expansion matches what the kubelet may replace in a variable's value.
var expansion = regexp.MustCompile(`\$\$|\$\([^)]+\)`)

// EnvValue is the value that gives a container this very text.
func EnvValue(text string) string {
	if !expansion.MatchString(text) {
		return text
	}
	return strings.ReplaceAll(text, "$", "$$")
}

// FitsInit reports whether a password comes through zarf's own git-server component unaltered.
func FitsInit(password string) bool {
	readByYAML := func(r rune) bool { return r == '"' || r == '\\' || !unicode.IsGraphic(r) }
	return !strings.ContainsFunc(password, readByYAML) &&
		!strings.Contains(password, "###ZARF_") && EnvValue(password) == password
}
