// Package shell writes the command lines that modules report.
package shell

import (
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Quote quotes a word for a POSIX shell if it needs that. A mask alone does not: the operator will replace it.
func Quote(word string) string {
	if unmasked := strings.ReplaceAll(word, redact.Placeholder, "x"); shellescape.Quote(unmasked) == unmasked {
		return word
	}
	return shellescape.Quote(word)
}
