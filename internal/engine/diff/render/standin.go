package render

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// standIns are the ways to replace a secret, in the order in which they are tried until a chart accepts one.
var standIns = []func(secret any) any{
	standIn(opaque, true),
	standIn(sameShape, true),
	standIn(opaque, false),
}

// standIn keeps a secret's type. Equal secrets get equal stand-ins, since a chart may compare them.
func standIn(replaceText func(string) string, flipSwitches bool) func(any) any {
	return func(secret any) any {
		text, isText := secret.(string)
		switch on, isBool := secret.(bool); {
		case isText && text == "", redact.IsSwitch(secret) && !flipSwitches:
			return secret
		case isBool:
			return !on
		case redact.IsSwitch(secret):
			return strconv.FormatBool(!strings.EqualFold(text, "true"))
		case isText && strings.Trim(text, "0123456789") == "":
			return sameShape(text)
		case isText:
			return replaceText(text)
		}
		digits := sameShape(fmt.Sprint(secret))
		if whole, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(fmt.Sprint(secret), 64)
		return number*0.37 + 0.11
	}
}

// opaque has only letters and digits, which YAML leaves alone, and so has what it decodes to as base64.
func opaque(secret string) string {
	const length = 18
	digits := fmt.Sprintf("f%x", sha256.Sum256([]byte(secret)))
	return base64.StdEncoding.EncodeToString([]byte(digits[:length]))
}

// sameShape changes each letter and digit to another of its class, for a chart that checks a
// secret's length or parses it.
func sameShape(secret string) string {
	shaped := []byte(secret)
	for i, char := range shaped {
		for _, class := range []string{
			"123456789", "abcdef", "ABCDEF", "ghijklmnopqrstuvwxyz", "GHIJKLMNOPQRSTUVWXYZ",
		} {
			if at := strings.IndexByte(class, char); at >= 0 && (i == 0 || secret[i-1] != '\\') {
				shaped[i] = class[(at+1)%len(class)]
			}
		}
		if char == '0' {
			shaped[i] = '7'
		}
	}
	return string(shaped)
}
