package cluster

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"gotest.tools/v3/assert"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/relay"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const usersNamespace = "e2e-users"

// auditPolicy logs each request of a User before the server handles it, so a finished task's requests are all there.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts:` + usersNamespace + `"]
`

// User is an identity of one test's own, whose requests the API server's audit log tells apart from all others.
type User struct {
	kubeconfig, name, log string
}

// Request is one entry of the audit log.
type Request struct {
	Verb string
	URI  string
}

// NewUser makes a user who may do what the rules allow, or anything if there are none.
func (c *Cluster) NewUser(t suite.T, rules ...rbacv1.PolicyRule) *User {
	t.Helper()
	ctx, create := context.Background(), metav1.CreateOptions{}
	_, err := c.Client.CoreV1().Namespaces().
		Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: usersNamespace}}, create)
	assert.Assert(t, err == nil || apierrors.IsAlreadyExists(err), err)
	accounts := c.Client.CoreV1().ServiceAccounts(usersNamespace)
	account, err := accounts.Create(ctx,
		&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-user-"}}, create)
	assert.NilError(t, err)

	named, role := metav1.ObjectMeta{Name: account.Name}, "cluster-admin"
	if len(rules) > 0 {
		role = account.Name
		_, err = c.Client.RbacV1().ClusterRoles().
			Create(ctx, &rbacv1.ClusterRole{ObjectMeta: named, Rules: rules}, create)
		assert.NilError(t, err)
	}
	_, err = c.Client.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: named,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: usersNamespace, Name: account.Name}},
	}, create)
	assert.NilError(t, err)
	token, err := accounts.CreateToken(ctx, account.Name, &authenticationv1.TokenRequest{}, create)
	assert.NilError(t, err)

	return &User{
		name: "system:serviceaccount:" + usersNamespace + ":" + account.Name,
		log:  filepath.Join(c.dir, "audit/log"),
		kubeconfig: editKubeconfig(t, c.Kubeconfig(), func(_ *api.Cluster, user *api.AuthInfo) {
			*user = api.AuthInfo{Token: token.Status.Token}
		}),
	}
}

// Kubeconfig returns the path of the user's kubeconfig.
func (u *User) Kubeconfig() string { return u.kubeconfig }

// Requests returns everything that the user has asked of the API server, refused or not.
func (u *User) Requests(t suite.T) []Request {
	t.Helper()
	var requests []Request
	for line := range strings.Lines(tools.ReadFile(t, u.log)) {
		if !strings.Contains(line, `"username":"`+u.name+`"`) || !strings.HasSuffix(line, "\n") {
			continue
		}
		var event struct {
			Verb       string `json:"verb"`
			RequestURI string `json:"requestURI"`
		}
		assert.NilError(t, json.Unmarshal([]byte(line), &event))
		requests = append(requests, Request{event.Verb, event.RequestURI})
	}
	return requests
}

// Writes returns the user's requests that could change the cluster: not reads, dry runs, port forwards or access
// reviews. It fails the test if the user has made no request at all, since an empty answer would then prove nothing.
func (u *User) Writes(t suite.T) []Request {
	t.Helper()
	requests := u.Requests(t)
	assert.Assert(t, len(requests) > 0, "the audit log has no request from %s: was its kubeconfig used?", u.name)
	var writes []Request
	for _, request := range requests {
		uri, err := url.Parse(request.URI)
		assert.NilError(t, err)
		reads := slices.Contains([]string{"get", "list", "watch", strings.ToLower(http.MethodHead)}, request.Verb)
		if !reads && uri.Query().Get("dryRun") != metav1.DryRunAll &&
			!strings.HasSuffix(uri.Path, "/portforward") && !strings.Contains(uri.Path, "/selfsubject") {
			writes = append(writes, request)
		}
	}
	return writes
}

// Link is one test's own route to the API server. Cutting it disturbs nobody else.
type Link struct {
	*relay.Relay
	kubeconfig string
}

// NewLink opens a route for the administrator.
func (c *Cluster) NewLink(t suite.T) *Link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	link := &Link{}
	link.kubeconfig = editKubeconfig(t, c.Kubeconfig(), func(cluster *api.Cluster, _ *api.AuthInfo) {
		link.Relay = relay.Serve(listener, strings.TrimPrefix(cluster.Server, "https://"))
		cluster.Server = "https://" + listener.Addr().String()
	})
	suite.Cleanup(t, link.Close)
	return link
}

// Kubeconfig returns the path of a kubeconfig that goes through the link.
func (l *Link) Kubeconfig() string { return l.kubeconfig }

func editKubeconfig(t suite.T, path string, edit func(*api.Cluster, *api.AuthInfo)) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(path)
	assert.NilError(t, err)
	current := config.Contexts[config.CurrentContext]
	edit(config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo])
	edited := filepath.Join(t.TempDir(), "kubeconfig")
	assert.NilError(t, clientcmd.WriteToFile(*config, edited))
	return edited
}
