package server

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"

	"gotest.tools/v3/assert"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// TokenLife leaves an ID token about two seconds before a client, which allows ten for clocks, renews it.
const TokenLife = 12 * time.Second

// Issuer is a mock OIDC issuer that takes each refresh token once. At the same address, it is a Kubernetes API that
// takes the issuer's ID tokens until they end.
type Issuer struct {
	URL string
	// Authority is the server's certificate, as PEM.
	Authority []byte

	mutex   sync.Mutex
	refresh string
	ends    map[string]time.Time
	issued  []string
	refused int
}

// NewIssuer starts an issuer in front of a cluster.
func NewIssuer(t suite.T, cluster *rest.Config) *Issuer {
	t.Helper()
	target, err := url.Parse(cluster.Host)
	assert.NilError(t, err)
	cluster = rest.CopyConfig(cluster)
	cluster.NextProtos = []string{"http/1.1"} // A port-forward upgrades its connection.
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(cluster)
	assert.NilError(t, err)

	i, routes := &Issuer{ends: map[string]time.Time{}}, http.NewServeMux()
	routes.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]string{"token_endpoint": "https://" + r.Host + "/token"})
	})
	routes.HandleFunc("/token", i.renew)
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		i.mutex.Lock()
		end := i.ends[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		i.mutex.Unlock()
		if time.Now().After(end) {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		r.Header.Del("Authorization")
		proxy.ServeHTTP(w, r)
	})
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)
	i.URL = server.URL
	i.Authority = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return i
}

// LogIn returns a new refresh token, and ends the one before it.
func (i *Issuer) LogIn() string {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.refresh = rand.Text()
	return i.refresh
}

// KubeconfigOf returns the text of a kubeconfig in which the user "operator" reaches the cluster through the issuer.
func (i *Issuer) KubeconfigOf(t suite.T, user *api.AuthInfo) string {
	t.Helper()
	text, err := clientcmd.Write(api.Config{
		CurrentContext: "site",
		Contexts:       map[string]*api.Context{"site": {Cluster: "site", AuthInfo: "operator"}},
		Clusters:       map[string]*api.Cluster{"site": {Server: i.URL, CertificateAuthorityData: i.Authority}},
		AuthInfos:      map[string]*api.AuthInfo{"operator": user},
	})
	assert.NilError(t, err)
	return string(text)
}

// KubeconfigWithOIDC logs in, and returns a kubeconfig that has a refresh token and no ID token yet.
func (i *Issuer) KubeconfigWithOIDC(t suite.T) string {
	t.Helper()
	return i.KubeconfigOf(t, &api.AuthInfo{AuthProvider: &api.AuthProviderConfig{Name: "oidc",
		Config: map[string]string{
			"idp-issuer-url": i.URL, "idp-certificate-authority-data": base64.StdEncoding.EncodeToString(i.Authority),
			"client-id": "zarf", "refresh-token": i.LogIn(),
		}}})
}

// Issued lists the ID tokens and refresh tokens of all renewals, and counts the refresh tokens that were refused.
func (i *Issuer) Issued() (tokens []string, refused int) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.issued, i.refused
}

func (i *Issuer) renew(w http.ResponseWriter, r *http.Request) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if r.PostFormValue("refresh_token") != i.refresh {
		i.refused++
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(map[string]string{"error": "invalid_grant"})
		return
	}
	end := time.Now().Add(TokenLife)
	id := "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp":%d}`, end.Unix())) + "." + rand.Text()
	i.refresh = rand.Text()
	i.ends[id] = end
	i.issued = append(i.issued, id, i.refresh)
	_ = json.NewEncoder(w).Encode(map[string]string{
		"access_token": "unused", "token_type": "Bearer", "id_token": id, "refresh_token": i.refresh,
	})
}
