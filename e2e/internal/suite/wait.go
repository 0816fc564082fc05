package suite

import "time"

// Patience is how long the harness waits for anything. It is generous because test machines are busy.
const Patience = 5 * time.Minute

// Eventually calls check until it returns nil, and fails the test with its last error if it never does.
func Eventually(t T, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s: %v", what, err)
		}
		time.Sleep(250 * time.Millisecond)
	}
}
