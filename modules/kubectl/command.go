package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var (
	// credentialFlags and contentFlags hold a secret as their value, and pairFlags as the part of it after the first "=".
	credentialFlags = []string{"--token", "--password"}
	contentFlags    = []string{"--docker-password"}
	pairFlags       = []string{"--from-literal", "--auth-provider-arg", "--exec-env"}
	patchFlags      = []string{"--patch", "-p"}

	secretTarget     = regexp.MustCompile(`(?i)^secrets?($|[/.])`)
	credentialPath   = regexp.MustCompile(`^users\..*\.(token|password|client-key-data)$`)
	credentialAssign = regexp.MustCompile(`(?i)^((?:--env=)?\w*(?:token|password|passwd)\w*=)(.+)$`)
	addressLogin     = regexp.MustCompile(`(https?://(?:[^/@:\s]*:)?)([^/\s]+)@`)
	plainWord        = regexp.MustCompile(`^[\w@%+=:,./*-]+$`)
)

// shown is a command line as it may be reported. It is read word by word, so that one that kubectl refuses is masked too.
type shown struct {
	text string
	// credentials are secret wherever they appear. contents are the values of objects, which a task may ask to have printed.
	credentials, contents []string
}

func show(args []string) shown {
	var s shown
	words := []string{"kubectl"}
	for i, arg := range s.mask(args) {
		cut := false
		if arg == args[i] {
			arg, cut = s.maskLine(arg)
		}
		words = append(words, quote(s.maskLogins(arg)))
		if cut && i == 0 {
			break // args was one string, which Ansible's rule has split at any comma in the secret.
		}
	}
	s.text = strings.Join(words, " ")
	return s
}

func (s *shown) mask(args []string) []string {
	patchesSecret := slices.Contains(args, "patch") && slices.ContainsFunc(args, secretTarget.MatchString)
	masked := slices.Clone(args)
	for i, arg := range args {
		flag, value := flagAt(args, i)
		secret, kept := "", &s.contents
		switch {
		case slices.Contains(credentialFlags, flag), credentialPath.MatchString(flag):
			secret, kept = value, &s.credentials
		case slices.Contains(pairFlags, flag):
			secret = value[strings.Index(value, "=")+1:]
		case slices.Contains(contentFlags, flag), patchesSecret && slices.Contains(patchFlags, flag):
			secret = value
		case credentialAssign.MatchString(arg):
			secret = credentialAssign.FindStringSubmatch(arg)[2]
		}
		if secret != "" {
			*kept = append(*kept, secret)
			masked[i] = strings.TrimSuffix(arg, secret) + redact.Placeholder
		}
	}
	return masked
}

// flagAt reads an item as a value, and says whose: that of a flag in the same item, or else of the item before.
func flagAt(args []string, i int) (flag, value string) {
	arg := args[i]
	flag, value, joined := strings.Cut(arg, "=")
	if strings.HasPrefix(arg, "-p") && flag != "-p" {
		flag, value, joined = "-p", arg[len("-p"):], true
	}
	if !joined || !strings.HasPrefix(arg, "-") || (i > 0 && takesSecret(args[i-1])) {
		flag, value = "", arg
		if i > 0 {
			flag = args[i-1]
		}
	}
	return strings.ReplaceAll(flag, "_", "-"), value
}

// maskLine ends an item of several words at its first secret, since quotes may carry that over the words after it.
func (s *shown) maskLine(item string) (string, bool) {
	words := strings.Fields(item)
	for i, word := range s.mask(words) {
		if word != words[i] {
			return strings.Join(append(words[:i], word), " "), true
		}
	}
	return item, false
}

// maskLogins takes them for contents, as an address can also be the value of an object.
func (s *shown) maskLogins(item string) string {
	for _, login := range addressLogin.FindAllStringSubmatch(item, -1) {
		s.contents = append(s.contents, login[2])
	}
	return addressLogin.ReplaceAllString(item, "${1}"+redact.Placeholder+"@")
}

func takesSecret(flag string) bool {
	return slices.Contains(slices.Concat(credentialFlags, contentFlags, pairFlags), strings.ReplaceAll(flag, "_", "-"))
}

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
