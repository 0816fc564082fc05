package kube

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const (
	bulkFrame = 512 << 10
	// bulkUpgradeTime is short, since zarf's own port-forward can take the place of one that a proxy holds up.
	bulkUpgradeTime = 5 * time.Second
)

// BulkForward is a port-forward to zarf's own registry for large uploads. client-go's cuts them into frames of 32 KiB
// and wraps each in a WebSocket, which costs this host and the API server more than all else in a push.
// This one sends large frames over plain SPDY, which not every proxy passes on.
type BulkForward struct {
	listener   net.Listener
	connection httpstream.Connection
}

// ForwardBulkToRegistry opens one, which outlives the call.
func ForwardBulkToRegistry(ctx context.Context, zarf *cluster.Cluster) (*BulkForward, error) {
	pod, err := ReadyRegistryPod(ctx, zarf)
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(zarf.RestConfig)
	if err != nil {
		return nil, err
	}
	address := zarf.Clientset.CoreV1().RESTClient().Post().Namespace(state.ZarfNamespaceName).
		Resource("pods").Name(pod.Name).SubResource("portforward").URL()
	request, err := http.NewRequestWithContext(stall.WithLimit(ctx, bulkUpgradeTime),
		http.MethodPost, address.String(), nil)
	if err != nil {
		return nil, err
	}
	connection, _, err := spdy.NegotiateStreaming(upgrader, &http.Client{Transport: transport},
		request, portforward.PortForwardProtocolV1Name)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	forward := &BulkForward{listener: listener, connection: connection}
	go forward.serve()
	return forward, nil
}

// Endpoint is the local host and port.
func (f *BulkForward) Endpoint() string { return f.listener.Addr().String() }

// Close also ends the connections that it carries.
func (f *BulkForward) Close() {
	_, _ = f.listener.Close(), f.connection.Close()
}

func (f *BulkForward) serve() {
	for number := 0; ; number++ {
		local, err := f.listener.Accept()
		if err != nil {
			return
		}
		go f.carry(local, number)
	}
}

// carry reports any failure by closing the local connection.
func (f *BulkForward) carry(local net.Conn, number int) {
	defer local.Close()
	open := func(kind string) (httpstream.Stream, error) {
		headers := http.Header{}
		headers.Set(corev1.StreamType, kind)
		headers.Set(corev1.PortHeader, strconv.Itoa(cluster.ZarfRegistryPort))
		headers.Set(corev1.PortForwardRequestIDHeader, strconv.Itoa(number))
		return f.connection.CreateStream(headers)
	}
	complaints, err := open(corev1.StreamTypeError)
	if err != nil {
		return
	}
	_ = complaints.Close() // This ends only our side of it.
	go func() { _, _ = io.Copy(io.Discard, complaints) }()
	defer f.connection.RemoveStreams(complaints)
	data, err := open(corev1.StreamTypeData)
	if err != nil {
		return
	}
	defer f.connection.RemoveStreams(data)
	go func() {
		// The wrapper hides the shortcut that would use a small buffer.
		_, _ = io.CopyBuffer(data, struct{ io.Reader }{local}, make([]byte, bulkFrame))
		_ = data.Close()
	}()
	_, _ = io.Copy(local, data)
	_ = data.Reset()
}
