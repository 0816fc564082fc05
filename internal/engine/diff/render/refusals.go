package render

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	helmrelease "helm.sh/helm/v4/pkg/release"
	releasecommon "helm.sh/helm/v4/pkg/release/common"
	corev1 "k8s.io/api/core/v1"
)

// refusal is one of Helm's that no variable, value or earlier step has a say in.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func checkName(name string) error {
	if chartutil.ValidateReleaseName(name) != nil {
		return refuse("Helm does not accept the release name %q. "+
			"Give the chart a releaseName of at most 53 lower-case letters, digits, dashes and dots", name)
	}
	return nil
}

func checkKubeVersion(chart *chartv2.Chart, cluster common.KubeVersion) error {
	if needed := chart.Metadata.KubeVersion; needed != "" && !chartutil.IsCompatibleRange(needed, cluster.String()) {
		return refuse("the chart requires kubeVersion %s, and the cluster runs %s. "+
			"Use a package made for this version of Kubernetes", needed, cluster.Version)
	}
	return nil
}

// check fails where there is a history, so that zarf upgrades, and no revision in it that Helm would upgrade.
// A revision that is uninstalling is for the plan to recover, or to refuse.
func (h history) check() error {
	removed := []releasecommon.Status{releasecommon.StatusUninstalled, releasecommon.StatusUnknown}
	if h.base == nil || !slices.Contains(removed, releasecommon.Status(h.base.Status)) {
		return nil
	}
	return refuse("the Helm %s is %s and still has its history, so Helm will neither install nor upgrade it. "+
		"Finish its removal with zarf_package_remove, or with `zarf tools helm uninstall %s --namespace %s`",
		h.base, h.base.Status, h.base.Name, h.base.Namespace)
}

// checkSize encodes a release as Helm does for its Secret.
func checkSize(release helmrelease.Releaser) error {
	text, err := json.Marshal(release)
	if err != nil || len(text) < corev1.MaxSecretSize/2 {
		return err
	}
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return err
	}
	_, err = writer.Write(text)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	if size := base64.StdEncoding.EncodedLen(packed.Len()); size > corev1.MaxSecretSize {
		return refuse("the release is too large: Helm keeps its chart, "+
			"values and objects in one Secret, which would need %d bytes and holds %d. "+
			"Split it into several charts or manifests, or leave unused files out of the chart with .helmignore",
			size, corev1.MaxSecretSize)
	}
	return nil
}
