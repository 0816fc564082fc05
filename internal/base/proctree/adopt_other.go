//go:build !linux

package proctree

// AdoptOrphans does nothing: only Linux lets a process adopt its orphaned descendants.
func AdoptOrphans() {}
