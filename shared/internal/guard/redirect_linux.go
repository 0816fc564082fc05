package guard

import "syscall"

// redirect uses dup3, as arm64 has no dup2.
func redirect(from, to int) error { return syscall.Dup3(from, to, 0) }
