package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/relay"
)

// The harness's configuration files and certificate name this address too.
const nodeIP = "10.99.0.1"

const (
	client     = " --kubeconfig=node.kubeconfig"
	controller = client + " --leader-elect=false --secure-port=0"

	containerd = "containerd --config=containerd.toml"
	etcd       = "etcd --data-dir=/run/etcd --unsafe-no-fsync --heartbeat-interval=500 --election-timeout=2500"
	apiServer  = "kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address=" + nodeIP +
		" --service-cluster-ip-range=10.96.0.0/16 --tls-cert-file=tls.crt --tls-private-key-file=tls.key" +
		" --token-auth-file=tokens.csv --authorization-mode=RBAC " +
		"--allow-privileged --enable-priority-and-fairness=false" +
		" --service-account-issuer=e2e --service-account-key-file=tls.key --service-account-signing-key-file=tls.key" +
		" --kubelet-preferred-address-types=InternalIP --audit-policy-file=audit/policy.yaml --audit-log-path=audit/log"
	controllerManager = "kube-controller-manager" + controller + " --kube-api-qps=200 --kube-api-burst=400" +
		" --service-account-private-key-file=tls.key --root-ca-file=tls.crt --pvclaimbinder-sync-period=2s" +
		" --node-monitor-grace-period=10m"
	scheduler = "kube-scheduler" + controller
	kubelet   = "kubelet --config=kubelet.yaml --node-ip=" + nodeIP + client
	// Connection tracking's limits are the machine's, and zero leaves them alone.
	proxy = "kube-proxy --cluster-cidr=10.244.0.0/22 --conntrack-max-per-core=0" +
		" --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0" + client
	dns = "coredns -conf Corefile"
)

// boot is PID 1 of the namespaces. It returns when something has gone wrong.
func boot(_ string, listenerFile *os.File) error {
	listener, err := net.FileListener(listenerFile)
	if err := errors.Join(err, listenerFile.Close(), mountNode()); err != nil {
		return err
	}
	if err := setUpNetwork(); err != nil {
		return err
	}
	relay.Serve(listener, "127.0.0.1:6443")

	running := daemons{}
	if err := running.start(containerd, etcd, apiServer); err != nil {
		return err
	}
	if err := errors.Join(retry("ctr --namespace=k8s.io images import images.tar"),
		retry("kubectl get --raw=/readyz"+client)); err != nil {
		return err
	}
	if err := running.start(controllerManager, scheduler, kubelet, proxy, dns); err != nil {
		return err
	}
	return running.reap()
}

func setUpNetwork() error {
	return errors.Join(
		syscall.Sethostname([]byte("e2e-node")),
		run("ip link set lo up"),
		run("ip link add node0 type bridge"),
		run("ip address add "+nodeIP+"/24 dev node0"),
		run("ip link set node0 up"),
		run("ip route add default dev node0"),
		os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o600),
	)
}

func command(line string) *exec.Cmd {
	words := strings.Fields(line)
	return exec.Command(words[0], words[1:]...)
}

func run(line string) error {
	if output, err := command(line).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", line, err, output)
	}
	return nil
}

func retry(line string) error {
	err := run(line)
	for deadline := time.Now().Add(4 * time.Minute); err != nil && time.Now().Before(deadline); err = run(line) {
		time.Sleep(time.Second)
	}
	return err
}

// daemons names the running programs by process id.
type daemons map[int]string

func (d daemons) start(lines ...string) error {
	for _, line := range lines {
		cmd := command(line)
		log, err := os.Create(cmd.Args[0] + ".log")
		if err != nil {
			return err
		}
		cmd.Stdout, cmd.Stderr = log, log
		if err := errors.Join(cmd.Start(), log.Close()); err != nil {
			return err
		}
		d[cmd.Process.Pid] = line
	}
	return nil
}

// reap collects orphans, as PID 1 must, until a daemon ends.
func (d daemons) reap() error {
	for {
		pid, err := syscall.Wait4(-1, nil, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return err
		}
		if line, ok := d[pid]; ok {
			return fmt.Errorf("this ended: %s", line)
		}
	}
}
