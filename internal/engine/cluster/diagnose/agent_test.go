package diagnose

import (
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
)

func TestOnlyOtherRefusalsAreToBeRemoved(t *testing.T) {
	for message, cure := range map[string]string{
		`Internal error occurred: failed calling webhook "agent-pod.zarf.dev": no endpoints available`: "Run zarf_init",
		`admission webhook "agent-pod.zarf.dev" denied the request: invalid reference format`:          "Correct the image",
		`failed calling webhook "validate.kyverno.svc": no endpoints available`:                        "Remove what refuses",
		`exceeded quota: pods`: "Remove what refuses",
	} {
		sentences := scene{warnings: []corev1.Event{{Reason: "FailedCreate", Message: message}}}.explain()
		assert.Assert(t, cmp.Len(sentences, 1))
		assert.Check(t, cmp.Contains(sentences[0], cure))
		assert.Check(t, strings.Contains(sentences[0], "Remove") != strings.Contains(message, "zarf.dev"), message)
	}
}

func TestAFailedCallToTheAgentGetsItsCureOnce(t *testing.T) {
	failure := errors.New(`apply failed: failed calling webhook \"agent-flux-gitrepo.zarf.dev\": refused`)
	for _, causes := range [][]string{nil, {"Job a/b could not create its pods. " + silentAgentCure}} {
		assert.Equal(t, strings.Count(InTheCluster(failure, causes).Error(), "Run zarf_init"), 1)
	}
}
