package credentials

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// clockMargin is how long before its end a token is renewed, as kubectl does.
const clockMargin = 10 * time.Second

// tokens are what an issuer renews.
type tokens struct {
	ID      string `json:"id-token"`
	Refresh string `json:"refresh-token"`
}

func tokensIn(provider map[string]string) tokens {
	return tokens{ID: provider["id-token"], Refresh: provider["refresh-token"]}
}

// due is when to renew. It is long past for an ID token that is missing or unreadable.
func (t tokens) due() time.Time {
	var claims struct {
		Expiry float64 `json:"exp"`
	}
	if parts := strings.Split(t.ID, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &claims)
	}
	return time.Unix(int64(claims.Expiry), 0).Add(-clockMargin)
}

// login is a kubeconfig's user that has the OIDC provider. Its exported fields are all that a child needs.
type login struct {
	User     string
	Provider map[string]string
	// File is the kubeconfig that defines the user, or empty for an inline one.
	File string
	// StateFolder takes the tokens where File cannot.
	StateFolder string

	secrets *redact.Set
	mutex   sync.Mutex
	latest  tokens
}

func newLogin(name string, user *api.AuthInfo, env environ.Env, secrets *redact.Set) *login {
	provider := user.AuthProvider.DeepCopy().Config
	if path := provider[authorityFile]; path != "" {
		provider[authorityFile] = environ.Env{}.Abs(path)
	}
	return &login{
		User: name, Provider: provider, File: user.LocationOfOrigin,
		StateFolder: env.StateFolder(), secrets: secrets, latest: tokensIn(provider),
	}
}

func (l *login) learn(latest tokens) {
	l.secrets.Add(latest.ID, latest.Refresh)
	l.latest = latest
}

// current returns tokens that are not due.
func (l *login) current(ctx context.Context) (tokens, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if time.Now().Before(l.latest.due()) {
		return l.latest, nil
	}
	if err := l.renew(ctx); err != nil {
		// Only the text is kept, or an issuer that is down would pass for a cluster that is.
		return tokens{}, fmt.Errorf("cannot renew the OIDC login of the kubeconfig's user %s: %s", l.User, err.Error())
	}
	return l.latest, nil
}

// renew opens the store first, so that no refresh token is spent whose successor could not be kept.
func (l *login) renew(ctx context.Context) error {
	if l.latest.Refresh == "" {
		return errors.New("its id-token has ended, and it has no refresh-token; log in again")
	}
	store, err := l.openStore()
	if err != nil {
		return fmt.Errorf("there is nowhere to keep new tokens (%w); "+
			"give kubeconfig as a writable file, or set XDG_STATE_HOME", err)
	}
	defer store.close()
	stored, err := store.load()
	if err != nil {
		return err
	}
	// Another process may have renewed them.
	l.learn(stored)
	if time.Now().Before(stored.due()) {
		return nil
	}
	fresh, err := refresh(ctx, l.Provider, stored.Refresh)
	if err != nil {
		return err
	}
	l.learn(fresh)
	if err := store.save(fresh); err != nil {
		return fmt.Errorf("the new tokens cannot be saved (%w); put that right, and log in again", err)
	}
	if fresh.ID == "" {
		return errors.New("the issuer gave no ID token; log in again with the scope openid")
	}
	return nil
}

// outgrewKubeconfig learns the stored tokens, and reports whether they have left the kubeconfig's refresh token behind.
func (l *login) outgrewKubeconfig() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	where := l.place()
	text, err := os.ReadFile(where.path())
	if err != nil {
		return false
	}
	stored, err := where.decode(text)
	if err != nil {
		return false
	}
	l.learn(stored)
	return where.path() != l.File && stored.Refresh != tokensIn(l.Provider).Refresh
}

func (l *login) wrap(base http.RoundTripper) http.RoundTripper { return bearer{l, base} }

type bearer struct {
	login *login
	base  http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Header.Get("Authorization") == "" {
		current, err := b.login.current(request.Context())
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+current.ID)
	}
	return b.base.RoundTrip(request)
}

// WrappedRoundTripper lets client-go find the transport's TLS settings and dialer.
func (b bearer) WrappedRoundTripper() http.RoundTripper { return b.base }
