// Package noisy prints while it initialises, as some libraries do.
package noisy

import "os"

func init() {
	_, _ = os.Stdout.WriteString("{\"from\": \"import\"}\n")
	_, _ = os.Stderr.WriteString("noise\n")
}
