package kube

import (
	"net/http"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"
)

// Executor prepares a command in a pod. It falls back to SPDY for an API server from before Kubernetes 1.30.
func Executor(zarf *cluster.Cluster, pod *corev1.Pod, options *corev1.PodExecOptions) (remotecommand.Executor, error) {
	address := zarf.Clientset.CoreV1().RESTClient().Post().Namespace(pod.Namespace).
		Resource("pods").Name(pod.Name).SubResource("exec").
		VersionedParams(options, scheme.ParameterCodec).URL()
	webSocket, err := remotecommand.NewWebSocketExecutor(zarf.RestConfig, http.MethodGet, address.String())
	if err != nil {
		return nil, err
	}
	spdy, err := remotecommand.NewSPDYExecutor(zarf.RestConfig, http.MethodPost, address)
	if err != nil {
		return nil, err
	}
	return remotecommand.NewFallbackExecutor(webSocket, spdy, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	})
}
