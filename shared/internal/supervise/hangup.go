package supervise

import (
	"errors"

	"golang.org/x/sys/unix"
)

// awaitHangup reports true once nothing reads the descriptor any more, and false if that cannot be known.
//
// When Ansible is interrupted, sshd sends no signal to a command that has no terminal. It only closes the command's
// output, and does so even while ControlPersist keeps the connection. Ansible's async wrapper keeps reading.
func awaitHangup(descriptor int) bool {
	watched := []unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLHUP}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			return err == nil && watched[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
		}
	}
}
