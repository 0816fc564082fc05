package kubectl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

var (
	// credentialFlags hold a secret as their value, and pairFlags as the part of it after the first "=".
	credentialFlags = []string{"--token", "--password", "--docker-password"}
	pairFlags       = []string{"--from-literal", "--auth-provider-arg", "--exec-env"}
	patchFlags      = []string{"--patch", "-p"}

	secretTarget     = regexp.MustCompile(`(?i)^secrets?($|[/.])`)
	credentialPath   = regexp.MustCompile(`^users\..*\.(token|password|client-key-data)$`)
	credentialAssign = regexp.MustCompile(`(?i)^((?:--env=)?\w*(?:token|password|passwd)\w*=)(.+)$`)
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
	patchesSecret := slices.Contains(args, "patch") && slices.ContainsFunc(args, secretTarget.MatchString)
	words := []string{"kubectl"}
	for i, arg := range args {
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
		flag = strings.ReplaceAll(flag, "_", "-")
		secret, kept := "", &s.contents
		switch {
		case slices.Contains(credentialFlags, flag), credentialPath.MatchString(flag):
			secret, kept = value, &s.credentials
		case slices.Contains(pairFlags, flag):
			secret = value[strings.Index(value, "=")+1:]
		case patchesSecret && slices.Contains(patchFlags, flag):
			secret = value
		case credentialAssign.MatchString(arg):
			secret = credentialAssign.FindStringSubmatch(arg)[2]
		}
		if secret != "" {
			*kept = append(*kept, secret)
			arg = strings.TrimSuffix(arg, secret) + redact.Placeholder
		}
		words = append(words, quote(arg))
	}
	s.text = strings.Join(words, " ")
	return s
}

func takesSecret(flag string) bool {
	return slices.Contains(slices.Concat(credentialFlags, pairFlags), strings.ReplaceAll(flag, "_", "-"))
}

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
