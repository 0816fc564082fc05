package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const cgroupRoot = "/sys/fs/cgroup"

// hierarchy is one line of /proc/self/cgroup. The unified hierarchy has no controllers.
type hierarchy struct{ controllers, path string }

func (h hierarchy) mountPoint() string {
	return filepath.Join(cgroupRoot, strings.TrimPrefix(h.controllers, "name="))
}

// hierarchies returns the version 1 hierarchies, or the unified one on a machine that has no other.
func hierarchies() ([]hierarchy, error) {
	text, err := os.ReadFile("/proc/self/cgroup")
	var all []hierarchy
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 3); len(fields) == 3 {
			all = append(all, hierarchy{fields[1], fields[2]})
		}
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(h hierarchy) bool { return h.controllers == "" })
	}
	return all, err
}

// cgroups are the node's own folders, one in each hierarchy, below the caller's.
type cgroups []string

// enterCgroups moves this process into new groups, which become the roots of its child's cgroup namespace.
func enterCgroups() (cgroups, error) {
	all, err := hierarchies()
	if err != nil {
		return nil, err
	}
	var groups cgroups
	for _, h := range all {
		parent := filepath.Join(h.mountPoint(), h.path)
		if _, err := os.Stat(parent); err != nil {
			continue // The machine has not mounted this hierarchy.
		}
		group := filepath.Join(parent, "e2e-node-"+strconv.Itoa(os.Getpid()))
		if err := os.Mkdir(group, 0o755); err != nil {
			return groups, err
		}
		groups = append(groups, group)
		if h.controllers == "cpuset" {
			for _, setting := range []string{"cpuset.cpus", "cpuset.mems"} {
				if err := copyFile(filepath.Join(parent, setting), filepath.Join(group, setting)); err != nil {
					return groups, err
				}
			}
		}
		if err := join(group); err != nil {
			return groups, err
		}
	}
	return groups, nil
}

func join(group string) error {
	return os.WriteFile(filepath.Join(group, "cgroup.procs"), []byte("0"), 0o600)
}

func (c cgroups) leave() error {
	var errs []error
	for _, group := range c {
		errs = append(errs, join(filepath.Dir(group)))
	}
	return errors.Join(errs...)
}

func (c cgroups) remove() error {
	errs := []error{c.leave()}
	for _, group := range c {
		var folders []string
		errs = append(errs, filepath.WalkDir(group, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				folders = append(folders, path)
			}
			return err
		}))
		for _, folder := range slices.Backward(folders) {
			errs = append(errs, removeOnceEmpty(folder))
		}
	}
	return errors.Join(errs...)
}

// removeOnceEmpty allows for the kernel, which frees a killed process's group a moment later.
func removeOnceEmpty(folder string) error {
	err := os.Remove(folder)
	for try := 0; try < 50 && errors.Is(err, syscall.EBUSY); try++ {
		time.Sleep(100 * time.Millisecond)
		err = os.Remove(folder)
	}
	return err
}

func copyFile(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, 0o600)
}
