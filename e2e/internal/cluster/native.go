package cluster

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	"gotest.tools/v3/assert"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// NodeIP is where pods reach a native cluster's node.
const NodeIP = "10.99.0.1"

//go:embed node
var nodeFiles embed.FS

// native runs Kubernetes's own processes in private namespaces, through e2e/cmd/node.
type native struct{}

func (native) usable() error {
	if os.Geteuid() != 0 {
		return errors.New("a native cluster needs root, to make namespaces and run containers")
	}
	probe := exec.Command("ip", "link", "show")
	probe.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
	}
	if err := probe.Run(); err != nil {
		return fmt.Errorf("a native cluster needs iproute2 and the right to make namespaces (CAP_SYS_ADMIN): %w", err)
	}
	return nil
}

func (native) start(t suite.T, dir string, s settings) machine {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	assert.NilError(t, err)
	defer listener.Close()
	socket, err := listener.File()
	assert.NilError(t, err)
	defer socket.Close()
	writeCredentials(t, dir, listener.Addr().String())
	writeNodeFiles(t, dir)

	log, err := os.Create(filepath.Join(dir, "node.log"))
	assert.NilError(t, err)
	defer log.Close()
	// The node stops when the pipe's last writer is gone, even if that was killed. A kept node holds one itself.
	lifeline, holder, err := os.Pipe()
	assert.NilError(t, err)
	defer lifeline.Close()
	node := exec.Command(tools.Program(t, "node"), dir)
	node.Stdin, node.Stdout, node.Stderr, node.ExtraFiles = lifeline, log, log, []*os.File{socket}
	node.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	node.Env = []string{"HOME=" + dir, "GOGC=400", "PATH=" + strings.Join([]string{
		tools.Path("conda/kubernetes/bin"), tools.Path("debian/node/launch"), tools.Path("debian/node/usr/bin"),
		tools.Path("debian/node/usr/sbin"), "/usr/sbin:/usr/bin:/sbin:/bin",
	}, ":")}
	m := machine{failure: func() error { return nodeFailure(dir) }, stop: holder.Close}
	if s.keep {
		node.ExtraFiles = append(node.ExtraFiles, holder)
	}
	assert.NilError(t, node.Start())
	if s.keep {
		tools.WriteFiles(t, dir, map[string]string{"stop": fmt.Sprintf("#!/bin/sh\nkill %d\n", node.Process.Pid)})
	} else {
		m.stop = suite.Defer(func() error { return errors.Join(holder.Close(), node.Wait()) })
	}
	return m
}

func writeCredentials(t suite.T, dir, address string) {
	t.Helper()
	addresses := []net.IP{net.ParseIP(NodeIP), net.ParseIP("10.96.0.1")}
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1",
		addresses, []string{"localhost", "kubernetes.default.svc"})
	assert.NilError(t, err)
	token := rand.Text()
	tools.WriteFiles(t, dir, map[string]string{
		"tls.crt": string(certificate), "tls.key": string(key), "tokens.csv": token + ",admin,admin,system:masters\n",
	})
	for name, server := range map[string]string{"kubeconfig": address, "node.kubeconfig": "127.0.0.1:6443"} {
		assert.NilError(t, clientcmd.WriteToFile(api.Config{
			CurrentContext: "e2e",
			Contexts:       map[string]*api.Context{"e2e": {Cluster: "e2e", AuthInfo: "admin"}},
			Clusters: map[string]*api.Cluster{
				"e2e": {Server: "https://" + server, CertificateAuthorityData: certificate},
			},
			AuthInfos: map[string]*api.AuthInfo{"admin": {Token: token}},
		}, filepath.Join(dir, name)))
	}
}

func writeNodeFiles(t suite.T, dir string) {
	t.Helper()
	fill := strings.NewReplacer("${DIR}", dir, "${NODE_IP}", NodeIP,
		"${BASE_IMAGE}", fixture.BaseImage, "${DEBIAN}", tools.Path("debian/node"))
	assert.NilError(t, fs.WalkDir(nodeFiles, "node", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := nodeFiles.ReadFile(name)
		tools.WriteFiles(t, dir, map[string]string{strings.TrimPrefix(name, "node/"): fill.Replace(string(text))})
		return err
	}))
	assert.NilError(t, os.MkdirAll(filepath.Join(dir, "var/log"), 0o755))
	for volume := range volumes {
		path := filepath.Join(dir, volumePath(volume))
		assert.NilError(t, errors.Join(os.MkdirAll(path, 0o755), os.Chmod(path, 0o777)))
	}
}

// nodeFailure returns why the node stopped, with the end of each log.
func nodeFailure(dir string) error {
	reason, err := os.ReadFile(filepath.Join(dir, "failed"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	logs, globErr := filepath.Glob(filepath.Join(dir, "*.log"))
	errs := []error{errors.New(string(reason)), err, globErr}
	for _, log := range logs {
		text, err := os.ReadFile(log)
		errs = append(errs, err, fmt.Errorf("--- %s\n%s", filepath.Base(log), text[max(0, len(text)-1500):]))
	}
	return errors.Join(errs...)
}

// listen visits the node's network namespace on one thread. A socket stays in the namespace where it was made.
func (native) listen(dir, port string) (net.Listener, error) {
	pid, err := os.ReadFile(filepath.Join(dir, "pid"))
	if err != nil {
		return nil, err
	}
	node, err := os.Open("/proc/" + string(pid) + "/ns/net")
	if err != nil {
		return nil, err
	}
	defer node.Close()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return nil, err
	}
	defer home.Close()
	if err := unix.Setns(int(node.Fd()), unix.CLONE_NEWNET); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp4", ":"+port)
	return listener, errors.Join(err, unix.Setns(int(home.Fd()), unix.CLONE_NEWNET))
}
