package proctree

import "syscall"

const setChildSubreaper = 36 // PR_SET_CHILD_SUBREAPER

// AdoptOrphans keeps a descendant whose parent has died within reach of Kill.
func AdoptOrphans() {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0)
}
