package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// machineSettings are not namespaced, and the kubelet writes them. It gets private copies.
var machineSettings = []string{
	"vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops",
	"kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes",
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := syscall.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mount %s: %w", target, err)
	}
	return nil
}

// mountNode gives the node its own /proc, cgroups, /run, /var/lib and /var/log.
func mountNode() error {
	// Nothing else may happen unless mounts have stopped propagating to the machine.
	if err := mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := errors.Join(
		mount("proc", "/proc", "proc", 0, ""),
		mount("tmpfs", "/run", "tmpfs", 0, ""),
		mount("var/lib", "/var/lib", "", syscall.MS_BIND, ""),
		mount("var/log", "/var/log", "", syscall.MS_BIND, ""),
	); err != nil {
		return err
	}
	for _, setting := range machineSettings {
		shared, private := filepath.Join("/proc/sys", setting), filepath.Join("/run", filepath.Base(setting))
		if err := errors.Join(copyFile(shared, private), mount(private, shared, "", syscall.MS_BIND, "")); err != nil {
			return err
		}
	}
	// Pods' volumes need propagation among the node's own mounts.
	return errors.Join(mountCgroups(), mount("", "/", "", syscall.MS_REC|syscall.MS_SHARED, ""))
}

func mountCgroups() error {
	all, err := hierarchies()
	if err != nil {
		return err
	}
	if err := syscall.Unmount(cgroupRoot, syscall.MNT_DETACH); err != nil {
		return fmt.Errorf("unmount %s: %w", cgroupRoot, err)
	}
	if all[0].controllers == "" {
		return mount("cgroup2", cgroupRoot, "cgroup2", 0, "")
	}
	errs := []error{mount("tmpfs", cgroupRoot, "tmpfs", 0, "")}
	for _, h := range all {
		errs = append(errs, os.Mkdir(h.mountPoint(), 0o755),
			mount("cgroup", h.mountPoint(), "cgroup", 0, h.controllers))
	}
	return errors.Join(errs...)
}
