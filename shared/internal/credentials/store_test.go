package credentials

import (
	"errors"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func TestSealedFormat1Opens(t *testing.T) {
	sample, err := os.ReadFile("testdata/oidc-format-1.json")
	assert.NilError(t, err)
	place := sealed{given: tokens{Refresh: "the-given-token"}}
	opened, err := place.decode(sample)
	assert.NilError(t, err)
	assert.Equal(t, opened, tokens{ID: "an-id-token", Refresh: "its-successor"})
	assert.Equal(t, place.path(), "oidc-4fdc08a92c28c3510a6327a447b4a685.json")

	_, err = sealed{given: tokens{Refresh: "another"}}.decode(sample)
	assert.ErrorContains(t, err, "is damaged")
	_, err = place.decode([]byte(`{"format": 2, "tokens": {}}`))
	assert.ErrorContains(t, err, "upgrade the collection")
}

func TestSavingKeepsTheRestOfAKubeconfig(t *testing.T) {
	folder := t.TempDir()
	file, link := filepath.Join(folder, "config"), filepath.Join(folder, "link")
	const text = "\ufeffclusters: [{name: a, cluster: {server: 'https://a.test', certificate-authority: ca.pem}}]\r\n" +
		"users: [{name: me, user: {auth-provider: {name: oidc, config: {client-id: zarf}}}}, {name: other, user: {token: kept}}]\r\n"
	assert.NilError(t, errors.Join(os.WriteFile(file, []byte(text), 0o600), os.Chmod(file, 0o640), os.Symlink(file, link)))
	l := &login{User: "me", File: link}

	var previous tokens
	for _, next := range []tokens{{ID: strings.Repeat("long", 500), Refresh: "first"}, {ID: "short", Refresh: "second"}, {}} {
		store, err := l.openStore()
		assert.NilError(t, err)
		stored, err := store.load()
		assert.NilError(t, err)
		assert.Equal(t, stored, previous)
		assert.NilError(t, store.save(next))
		store.close()
		previous = next
	}
	saved, err := os.ReadFile(file)
	assert.NilError(t, err)
	for _, kept := range []string{"certificate-authority: ca.pem", "client-id: zarf", "token: kept"} {
		assert.Check(t, cmp.Contains(string(saved), kept))
	}
	info, err := os.Lstat(file)
	assert.NilError(t, err)
	assert.Equal(t, info.Mode(), os.FileMode(0o640))
}

func TestRenewalErrorsNameTheirCure(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	provider := map[string]string{"idp-issuer-url": down.URL, "refresh-token": "given"}
	for cure, l := range map[string]*login{
		"can reach the issuer":           {Provider: provider, StateFolder: t.TempDir()},
		"set XDG_STATE_HOME":             {Provider: provider, StateFolder: filepath.Join(os.DevNull, "state")},
		"no refresh-token; log in again": {},
	} {
		l.secrets, l.latest = &redact.Set{}, tokensIn(l.Provider)
		_, err := l.current(t.Context())
		assert.ErrorContains(t, err, cure)
		_, isNetwork := errors.AsType[*net.OpError](err)
		assert.Assert(t, !isNetwork, "it must not pass for a cluster that is down")
	}
}
