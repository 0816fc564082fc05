//go:build !linux

package guard

import "syscall"

func redirect(from, to int) error { return syscall.Dup2(from, to) }
