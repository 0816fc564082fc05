package redact

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// secretEndings also end a word that was written with no break, such as PGPASSWORD.
	secretEndings = strings.Fields(`
		password passwords passwd passphrase secret secrets token tokens credential credentials
		apikey apikeys privatekey privkey secretkey accesskey`)
	// abbreviations mean other things at the start of a name, as in passHostHeader.
	abbreviations = strings.Fields("pass pw pwd psk creds")
	// aboutWords follow a secret word in the name of a reference or a setting, such as secretName or tokenTTL.
	aboutWords = strings.Fields(`
		name names namespace ref refs reference selector file files filename path paths dir directory folder
		location mount mounts volume volumes url uri endpoint host address port region arn id ids store provider
		class manager backend driver engine source from enabled disabled required create optional type kind mode
		method format encoding encryption algorithm policy strategy length size count limit ttl timeout expiry
		expiration lifetime duration interval period age seconds minutes hours days rotation header prefix
		suffix field claim issuer audience audiences scope scopes version annotation annotations label labels
		template hint description user username email`)
	// plainKeys come before "key" where it is the key of a mapping, or a public one.
	plainKeys = strings.Fields(`
		public pub topology label annotation taint toleration selector node sort partition primary foreign
		cache config map object message log time level name id field index group hash range lookup idempotency hot
		user username host port url uri database ca cert certificate crt password token credentials`)
	// kubernetesSecrets come before "secret" where it is the name of a Kubernetes Secret.
	kubernetesSecrets = strings.Fields("tls ca cert certs certificate " +
		"password credential credentials from vars env external sealed")
	// contentWords follow "key" where it is still the key itself. B64 is the word b.
	contentWords = strings.Fields("data value content pem base b")
	// keyHolders are the sections in which a bare "key" is a private one.
	keyHolders = strings.Fields("tls ssl ssh api private secret access license encryption signing")
)

// IsSecretName reports whether the name of a variable, a value or a field says that it holds a secret.
// It reads words, in any case and with any separator. The name of a reference, such as existingSecret, does not.
func IsSecretName(name string) bool {
	words := wordsOf(name)
	for i, word := range slices.Backward(words) {
		before, after := words[:i], words[i+1:]
		if !isSecretWord(before, word, after) {
			continue
		}
		if word == "secret" && slices.Equal(after, []string{"id"}) {
			return true // Vault's half of a login.
		}
		namesAKey := len(after) > 0 && isKey(after[0])
		return !namesAKey && !slices.ContainsFunc(after, isAbout) && !namesKubernetesSecret(words)
	}
	return false
}

func isSecretWord(before []string, word string, after []string) bool {
	switch {
	case isKey(word):
		return len(before) > 0 && !endsIn(before, plainKeys) &&
			(len(after) == 0 || endsIn(after, contentWords) || endsIn(before, keyHolders))
	case slices.Contains(abbreviations, word):
		return len(after) == 0 && !endsIn(before, []string{"proxy"})
	case word == "tokens" &&
		slices.ContainsFunc(before, func(w string) bool { return w == "max" || w == "min" || w == "num" }):
		return false
	}
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func namesKubernetesSecret(words []string) bool {
	at := slices.IndexFunc(words, func(word string) bool { return word == "secret" || word == "secrets" })
	if at < 0 || (at < len(words)-1 && !isKey(words[len(words)-1])) {
		return false
	}
	before := words[:at]
	// A lone pullSecret is often the login itself.
	pulls := endsIn(before, []string{"pull"}) && (words[at] == "secrets" || slices.Contains(before, "image"))
	return pulls || slices.Contains(before, "existing") || endsIn(before, kubernetesSecrets)
}

func isKey(word string) bool { return word == "key" || word == "keys" }

func isAbout(word string) bool { return slices.Contains(aboutWords, word) }

func endsIn(words, endings []string) bool {
	return len(words) > 0 && slices.Contains(endings, words[len(words)-1])
}

// wordsOf splits at all but letters, and where the case changes: "myAPIKey2" is my, api and key.
func wordsOf(name string) []string {
	var words []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(part), 0
		for i := 1; i < len(letters); i++ {
			if unicode.IsUpper(letters[i]) &&
				(unicode.IsLower(letters[i-1]) || (i+1 < len(letters) && unicode.IsLower(letters[i+1]))) {
				words = append(words, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
		words = append(words, strings.ToLower(string(letters[start:])))
	}
	return words
}

// IsSecretEntry is IsSecretName for a key of a mapping, which is itself under the key section.
// It also knows tls: {key: ...}, and the value in {name: DB_PASSWORD, value: ...}.
func IsSecretEntry(section string, mapping map[string]any, key string) bool {
	name, isNamed := mapping["name"].(string)
	switch {
	case key == "value" && isNamed:
		return IsSecretName(name)
	case strings.EqualFold(key, "key"):
		return !isNamed && endsIn(wordsOf(section), keyHolders)
	}
	return IsSecretName(key)
}

// IsSecret reports whether a named text is a secret: by its name, unless it is a switch, or by being a private key.
func IsSecret(name, text string) bool {
	return isPrivateKey(text) || (text != "" && !IsSwitch(text) && IsSecretName(name))
}

func isPrivateKey(text string) bool { return strings.Contains(text, "PRIVATE KEY-----") }

// IsSecretField is IsSecret for a scalar in a Kubernetes object, where only its own key counts: a section such as
// a volume's secret holds none.
func IsSecretField(section string, mapping map[string]any, key string) bool {
	switch value := mapping[key].(type) {
	case nil, map[string]any, []any:
		return false
	case string:
		if value == "" || isPrivateKey(value) {
			return value != ""
		}
	}
	return !IsSwitch(mapping[key]) && IsSecretEntry(section, mapping, key)
}

// IsSwitch reports whether a value only turns something on or off. No name makes such a value a secret.
func IsSwitch(value any) bool {
	text, isText := value.(string)
	_, isBool := value.(bool)
	return isBool || (isText && slices.ContainsFunc([]string{"true", "false", "yes", "no", "on", "off"},
		func(word string) bool { return strings.EqualFold(word, text) }))
}
