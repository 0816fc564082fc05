package redact

import (
	"regexp"
	"strings"
)

var (
	addressPassword = regexp.MustCompile(`(\w://[^/:@\s]*:)([^/\s]+)@`)
	// reference stands for a password that Kubernetes or a shell fills in.
	reference = regexp.MustCompile(`^\$(\(\w+\)|\{\w+\})$`)
)

// AddressPasswords lists the passwords in addresses, such as postgres://shop:password@db, at any depth of a value.
func AddressPasswords(value any) []string {
	var found []string
	ReplaceAddressPasswords(value, func(password string) string {
		found = append(found, password)
		return password
	})
	return found
}

// ReplaceAddressPasswords returns a copy of a value in which replace has decided each of its AddressPasswords.
func ReplaceAddressPasswords(value any, replace func(password string) string) any {
	switch typed := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(typed))
		for key, child := range typed {
			copied[key] = ReplaceAddressPasswords(child, replace)
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, item := range typed {
			copied[i] = ReplaceAddressPasswords(item, replace)
		}
		return copied
	case string:
		return ReplaceInAddresses(typed, replace)
	}
	return value
}

// ReplaceInAddresses is ReplaceAddressPasswords for a text.
func ReplaceInAddresses(text string, replace func(password string) string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return addressPassword.ReplaceAllStringFunc(text, func(login string) string {
		parts := addressPassword.FindStringSubmatch(login)
		if reference.MatchString(parts[2]) {
			return login
		}
		return parts[1] + replace(parts[2]) + "@"
	})
}

// MaskAddresses masks the AddressPasswords of a text.
func MaskAddresses(text string) string {
	return ReplaceInAddresses(text, func(string) string { return Placeholder })
}
