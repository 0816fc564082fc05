// Package early keeps the tools inside zarf from touching the user's files while they initialise.
//
// It imports only syscall, so Go initialises it before them. Otherwise k9s would create a folder in the user's home on
// every run, and Helm would panic at a registry config that it cannot parse.
package early

import "syscall"

var standIns = map[string]string{
	"K9S_LOGS_DIR": "/.",
	// Helm also panics at a folder that the user may not enter, and nobody can make one in /proc.
	"HELM_REGISTRY_CONFIG": "/proc/zarf-ansible/config.json",
}

func init() {
	for name, value := range standIns {
		if _, isSet := syscall.Getenv(name); !isSet {
			_ = syscall.Setenv(name, value)
		}
	}
}

// Undo takes the stand-ins out of the environment again, so that actions do not inherit them.
func Undo() {
	for name, value := range standIns {
		if current, _ := syscall.Getenv(name); current == value {
			_ = syscall.Unsetenv(name)
		}
	}
}
