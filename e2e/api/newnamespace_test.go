package api

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func TestLaterObjectsOfANewNamespaceAreCheckedAsTheFirstIs(t *testing.T) {
	t.Parallel()
	empty := scenario.Empty(t, cluster.SharedBare(t), "homeless")
	const claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: "
	after := func(later string) *scenario.App {
		return empty.Assembled(t, "1.0.0", scenario.Component{
			Name: "web", Charts: map[string]string{"first": scenario.ConfigMap("first", "hello") + scenario.Claim("first"), "later": later},
		})
	}

	after(scenario.ConfigMap("later", "hello")).Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed)
	var tried []string
	for _, request := range empty.Auditor.Requests(t) {
		if path, _, _ := strings.Cut(request.URI, "?"); request.Verb == "patch" && strings.Contains(path, "/configmaps/") {
			tried = append(tried, strings.TrimPrefix(path, "/api/v1/namespaces/"))
		}
	}
	assert.DeepEqual(t, tried, []string{empty.Name + "/configmaps/first", "kube-node-lease/configmaps/later"})

	after("{apiVersion: v1, kind: ConfigMap, metadata: {name: later}, dta: {a: b}}").IsRefused(t, "dta", "not declared in schema")
	after("{apiVersion: v1, kind: ConfigMap, metadata: {name: later}, data: {'a b': c}}").IsRefused(t, "a valid config key")

	t.Log("An object of that name in the other namespace does not fill in what this one lacks.")
	_, err := empty.Client.CoreV1().PersistentVolumeClaims("kube-node-lease").Patch(t.Context(), empty.Name, types.ApplyPatchType,
		[]byte(scenario.Claim(empty.Name)), metav1.PatchOptions{FieldManager: "test"})
	assert.NilError(t, err)
	after(claim+empty.Name+"}}").IsRefused(t, "accessModes")
}
