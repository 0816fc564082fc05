package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/distribution/distribution/v3/registry/auth"
	_ "github.com/distribution/distribution/v3/registry/auth/htpasswd"
)

// rememberLogins puts a memo before the htpasswd driver, if the environment names that as zarf's chart does.
// The driver runs bcrypt for every request, which is nine tenths of the registry's work during an init.
func rememberLogins() error {
	if os.Getenv("REGISTRY_AUTH") != "htpasswd" || os.Getenv("E2E_CHECK_EVERY_LOGIN") != "" {
		return nil
	}
	errs := []error{auth.Register("memo", newMemo), os.Setenv("REGISTRY_AUTH", "memo")}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if option, found := strings.CutPrefix(name, "REGISTRY_AUTH_HTPASSWD_"); found {
			errs = append(errs, os.Unsetenv(name), os.Setenv("REGISTRY_AUTH_MEMO_"+option, value))
		}
	}
	return errors.Join(errs...)
}

// memo repeats the driver's grant to a login, for as long as the password file is the same.
type memo struct {
	driver auth.AccessController
	file   string
	grants sync.Map
}

func newMemo(options map[string]any) (auth.AccessController, error) {
	driver, err := auth.GetAccessController("htpasswd", options)
	return &memo{driver: driver, file: fmt.Sprint(options["path"])}, err
}

func (m *memo) Authorized(request *http.Request, access ...auth.Access) (*auth.Grant, error) {
	passwords, err := os.ReadFile(m.file)
	if err != nil {
		return nil, err
	}
	key := [2]string{request.Header.Get("Authorization"), string(passwords)}
	if grant, known := m.grants.Load(key); known {
		return grant.(*auth.Grant), nil
	}
	grant, err := m.driver.Authorized(request, access...)
	if err == nil {
		m.grants.Store(key, grant)
	}
	return grant, err
}
