package cluster

import (
	"context"
	"slices"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// EnforceAsAKS does once to a mutating webhook configuration what AKS's admissions enforcer does whenever it changes.
// It reports whether there was anything to add.
func (c *Cluster) EnforceAsAKS(t suite.T, name string) (added bool) {
	t.Helper()
	exclusions := []metav1.LabelSelectorRequirement{
		{Key: "control-plane", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"true"}},
		{Key: "kubernetes.azure.com/managedby", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"aks"}},
	}
	configurations := c.Client.AdmissionregistrationV1().MutatingWebhookConfigurations()
	configuration, err := configurations.Get(context.Background(), name, metav1.GetOptions{})
	assert.NilError(t, err)
	for _, webhook := range configuration.Webhooks {
		selector := webhook.NamespaceSelector
		for _, exclusion := range exclusions {
			if !slices.ContainsFunc(selector.MatchExpressions, func(other metav1.LabelSelectorRequirement) bool {
				return other.Key == exclusion.Key
			}) {
				selector.MatchExpressions = append(selector.MatchExpressions, exclusion)
				added = true
			}
		}
	}
	_, err = configurations.Update(context.Background(), configuration, metav1.UpdateOptions{
		FieldManager: "admissionsenforcer",
	})
	assert.NilError(t, err)
	return added
}
