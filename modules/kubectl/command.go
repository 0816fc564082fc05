package kubectl

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/shell"
)

var (
	// credentialFlags and contentFlags hold a secret as their value, and pairFlags as the part of
	// it after the first "=".
	credentialFlags = []string{"--token", "--password"}
	contentFlags    = []string{"--docker-password"}
	pairFlags       = []string{"--from-literal", "--auth-provider-arg", "--exec-env"}
	patchFlags      = []string{"--patch", "-p"}
	// documentFlags take JSON or YAML. pathFlags take the name of a file or an object, whatever their own name says.
	documentFlags = []string{"--patch", "-p", "--overrides"}
	pathFlags     = []string{"--client-key", "--key", "--from-file", "--secret", "--keys"}

	secretTarget = regexp.MustCompile(`(?i)^secrets?($|[/.])`)
	userSetting  = regexp.MustCompile(`^users\..*\.([\w-]+)$`)
	assignment   = regexp.MustCompile(`(?s)^(?:--env=|-e=?)?([\w./-]+)=(.+)$`)
	addressLogin = regexp.MustCompile(`(https?://(?:[^/@:\s]*:)?)([^/\s]+)@`)
)

// shown is a command line as it may be reported.
// It is read word by word, so that one that kubectl refuses is masked too.
type shown struct {
	text string
	// credentials are secret wherever they appear.
	// contents are the values of objects, which a task may ask to have printed.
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
		words = append(words, shell.Quote(s.maskLogins(arg)))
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
		setting, assigned := userSetting.FindStringSubmatch(flag), assignment.FindStringSubmatch(arg)
		switch {
		case slices.Contains(credentialFlags, flag), setting != nil && redact.IsSecretName(setting[1]):
			secret, kept = value, &s.credentials
		case slices.Contains(pairFlags, flag):
			secret = value[strings.Index(value, "=")+1:]
		case slices.Contains(contentFlags, flag), patchesSecret && slices.Contains(patchFlags, flag):
			secret = value
		case slices.Contains(documentFlags, flag) && len(secretsIn(value)) > 0:
			secret = value
			s.contents = append(s.contents, secretsIn(value)...)
		case assigned != nil && !slices.Contains(pathFlags, flag) && redact.IsSecret(assigned[1], assigned[2]):
			secret = assigned[2]
		}
		if secret != "" {
			*kept = append(*kept, secret)
			masked[i] = strings.TrimSuffix(arg, secret) + redact.Placeholder
		}
	}
	return masked
}

// secretsIn lists the values in a patch whose names say that they are secret.
func secretsIn(patch string) []string {
	if textfile.Intact([]byte(patch)) != nil {
		return []string{patch} // What YAML would drop may be a password.
	}
	root, err := textfile.Document([]byte(patch))
	if err != nil || root == nil {
		return nil
	}
	document, _ := textfile.Plain(root)
	// A JSON patch has the name at the end of each operation's path.
	operations, _ := document.([]any)
	for _, entry := range operations {
		if operation, isMapping := entry.(map[string]any); isMapping {
			operation["name"] = path.Base(fmt.Sprint(operation["path"]))
		}
	}
	return redact.Find(map[string]any{"": document}, nil)
}

// flagAt reads an item as a value, and says whose: that of a flag in the same item, or else of the item before.
func flagAt(args []string, i int) (flag, value string) {
	arg := args[i]
	flag, value, joined := strings.Cut(arg, "=")
	if strings.HasPrefix(arg, "-p") && flag != "-p" {
		flag = "-p"
		value = arg[len("-p"):]
		joined = true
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
