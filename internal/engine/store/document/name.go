package document

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

var unfitForName = regexp.MustCompile(`[^a-z0-9]+`)

// NameFor names the Secret of something whose own name is free text.
func (p Place) NameFor(text string) string {
	readable := strings.Trim(fmt.Sprintf("%.40s", unfitForName.ReplaceAllString(strings.ToLower(text), "-")), "-")
	return p.Prefix + strings.TrimPrefix(fmt.Sprintf("%s-%.6x", readable, sha256.Sum256([]byte(text))), "-")
}
