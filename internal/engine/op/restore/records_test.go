package restore

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestAReceiptComesBackWithoutWhatHasSinceBecomeSecret(t *testing.T) {
	const field = "Namespace/ns /metadata/annotations/licence"
	request, seen := atThePoint()
	request.Point.Receipts["web"].NamespaceAnnotations = map[string]map[string]string{"ns": {"licence": "hunter2"}}
	seen.Receipts.Marks = []string{"variable LICENCE"}
	seen.Receipts.Receipts["web"].Sensitive = []string{"ConfigMap/web /data/licence", field}

	p := &Plan{Components: []string{"web"}}
	back := p.restored(request.Point, *request, seen.Contents).Receipts.Receipts["web"]
	assert.Equal(t, back.NamespaceAnnotations["ns"]["licence"], redact.Placeholder)
	assert.DeepEqual(t, back.Sensitive, []string{field})
}
