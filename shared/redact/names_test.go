package redact_test

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestSecretNames(t *testing.T) {
	for _, name := range strings.Fields(`password adminPassword DB_PASSWORD db-password PGPASSWORD password2 passwordHash PASSWORD_PROD
		passphrase passwd htpasswd DB_PASS rootPw token authToken refresh-token apiTokens secret clientSecret client_secret CLIENTSECRET
		secretKey SECRET_KEY_BASE secret_id apiKey APIKey api-key APIKEY privateKey privateKeyPem tls.key AWS_SECRET_ACCESS_KEY accessKey
		STRIPE_KEY licenseKey encryptionKeys credentials pullSecret existingPassword client-key-data`) {
		assert.Check(t, redact.IsSecretName(name), name)
	}
	for _, name := range strings.Fields(`existingSecret EXISTING_SECRET existingSecretKey existingSecretPasswordKey secretName secret_name
		secretRef secretKeyRef passwordKey adminPasswordKey passwordSecret passwordSecretKey tokenFile privateKeyPath apiKeySecretName
		imagePullSecrets imagePullSecret tlsSecret envFromSecret tokenTTL tokenUrl passwordMinLength secretsEnabled maxTokens
		AWS_ACCESS_KEY_ID key keys publicKey topologyKey sortKey keyUsage monkey keycloak tokenizer secretary bypass passHostHeader
		proxy_pass username replicas`) {
		assert.Check(t, !redact.IsSecretName(name), name)
	}
}

func TestFind(t *testing.T) {
	type entries = map[string]any
	tree := entries{
		"db":          entries{"password": uint64(88273645091), "host": "db", "createSecret": true, "token": "", "useToken": "false"},
		"credentials": entries{"username": "admin", "stripe": "in a section", "existingSecret": "login"},
		"secret":      entries{"name": "login", "key": "password"},
		"apiKeys":     []any{"in a list"},
		"env":         []any{entries{"name": "API_TOKEN", "value": "in env"}, entries{"name": "LEVEL", "value": "debug"}},
		"tls":         entries{"key": "under tls", "crt": "public"},
		"tolerations": []any{entries{"key": "gpu"}},
		"identity":    "-----BEGIN PRIVATE KEY-----",
		"site":        entries{"a.b": entries{"on": true}, "users": []any{entries{"pin": "first", "seat": "1A"}, entries{"pin": "second", "seat": "2B"}}},
	}
	paths := []string{"site.a.b", "site.users.pin", "site.users.1.seat"}
	assert.DeepEqual(t, slices.Sorted(slices.Values(redact.Find(tree, paths))), []string{
		"-----BEGIN PRIVATE KEY-----", "2B", "8.8273645091e+10", "88273645091", "first", "in a list", "in a section", "in env", "second", "true", "under tls",
	})
	for _, path := range paths {
		assert.Check(t, redact.Has(tree, path), path)
	}
	assert.Check(t, !redact.Has(tree, "site.a") && !redact.Has(tree, "site.users.2") && !redact.Has(tree, "db.host.name"))
}
