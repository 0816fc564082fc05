package observed

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/extension"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
)

// clusterID tells one cluster from another. A user who may not read the namespace has only its address to go by.
func (o *Observer) clusterID(ctx context.Context) (string, error) {
	if o.Client == nil {
		return "host " + receipt.Host(), nil
	}
	system, err := o.Client.Typed.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
	if kube.Denied(err) {
		return o.Client.Config.Host, nil
	} else if err != nil {
		return "", fmt.Errorf("reading namespace %s, which identifies the cluster: %w", metav1.NamespaceSystem, err)
	}
	return string(system.UID), nil
}

// assumeSupply makes a snapshot what the earlier packages of a stack will leave.
func (o *Observer) assumeSupply(s *Snapshot) {
	supply := o.Desired.Supply
	s.Rules.Next, s.Rules.Provisional = cmp.Or(s.Rules.Next, supply.State), s.Rules.Provisional || supply.Provisional
	s.GitServerMissing = s.GitServerMissing && !supply.GitServer
	if !slices.Contains(supply.Removed, o.Desired.Subject) {
		return
	}
	if s.Rules.Components == nil {
		s.Rules.Components = map[string]extension.Constraint{}
	}
	for _, component := range o.Desired.Components {
		constraint := s.Rules.Components[component.Name]
		constraint.Causes = append(constraint.Causes, extension.Cause{Reason: "new", Detail: "an earlier item of the stack removes it"})
		s.Rules.Components[component.Name] = constraint
	}
}
