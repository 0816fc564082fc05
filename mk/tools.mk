# Every pinned tool. Each target is a no-op once its pins are in .tools.

ANSIBLE_BIN := $(CURDIR)/.tools/conda/ansible/bin
LINT_BIN := $(CURDIR)/.tools/conda/lint/bin

.PHONY: tools tools-ansible tools-lint tools-cluster tools-e2e

tools: tools-lint tools-e2e ## Fetch every pinned tool into .tools

# mypy is here because it must see Ansible's own source.
tools-ansible:
	@mk/fetch.sh conda ansible python=3.13 ansible-core=2.20.3 ansible-lint=26.3.0 mypy=1.19.1 \
		voluptuous=0.16.0 pycodestyle=2.14.0

tools-lint: tools-ansible
	@mk/fetch.sh conda lint ruff=0.16.9 golangci-lint=2.12.2 actionlint=1.7.12 shellcheck=0.11.0

tools-cluster: tools-ansible
	@mk/fetch.sh conda kubernetes kubernetes-server=1.34.3 kubernetes-node=1.34.3 kubernetes-client=1.34.3 coredns=1.8.4
	@mk/fetch.sh debian node containerd=1.6.20 runc=1.1.5 containernetworking-plugins=1.1.1 etcd-server=3.4.23 \
		iptables=1.8.9 conntrack=1.4.7 busybox-static=1.35.0 socat=1.7.4.4 \
		libip4tc2 libip6tc2 libxtables12 libmnl0 libnetfilter-conntrack3 libnfnetlink0 libnftnl11 libwrap0 libnsl2

tools-e2e: tools-cluster
	@mk/fetch.sh conda gitea gitea=1.25.5
	@mk/fetch.sh debian ansible ansible-core=2.14 python3-ansible-runner=2.3.1 \
		python3-cryptography python3-cffi-backend python3-jinja2 python3-markupsafe python3-packaging python3-resolvelib \
		python3-yaml libyaml-0-2 python3-daemon python3-lockfile python3-pexpect python3-ptyprocess python3-six \
		python3-pkg-resources
	@mk/fetch.sh debian ssh openssh-server=9.2p1 openssh-sftp-server=9.2p1 sudo=1.9.13p3 libwrap0 libnsl2
	@mk/fetch.sh debian tcsh tcsh=6.24.07
