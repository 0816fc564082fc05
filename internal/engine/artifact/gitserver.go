package artifact

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/transform"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
)

const gitLogin = "git_push_username and git_push_password, or those in zarf's state"

var servicePattern = regexp.MustCompile(`^([^.]+)\.([^.]+)\.svc\.cluster\.local:([0-9]+)$`)

// gitServer is a connection to a git server, made as zarf makes it for a push.
type gitServer struct {
	// address is the server as people know it, and endpoint where it is reached, which may be a tunnel.
	address, endpoint string
	login             *githttp.BasicAuth
	client            transport.Transport
	// reader is the pull user, where zarf lets it read each repository after the push.
	reader *githttp.BasicAuth
}

func (c *Checker) connectGit(ctx context.Context) (*gitServer, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.git == nil && c.gitErr == nil {
		if c.git, c.gitErr = c.dialGit(ctx); c.gitErr != nil {
			c.gitErr = fmt.Errorf("%w the git server %s: %w", ErrUnreachable, c.target.Git.Address, c.gitErr)
		}
	}
	return c.git, c.gitErr
}

func (c *Checker) dialGit(ctx context.Context) (*gitServer, error) {
	info := c.target.Git
	if info.Address == "" {
		return nil, errors.New("zarf's state names none; " +
			"initialise the cluster with the git-server component, or with git_url")
	}
	address, err := url.Parse(info.Address)
	if err != nil {
		return nil, err
	}
	connection, err := c.transport()
	if err != nil {
		return nil, err
	}
	server := &gitServer{
		address:  info.Address,
		endpoint: info.Address,
		login:    &githttp.BasicAuth{Username: info.PushUsername, Password: info.PushPassword},
		client:   githttp.NewClient(remote.Client(connection, c.target.Options.RequestRetries)),
	}
	if service := servicePattern.FindStringSubmatch(address.Host); service != nil {
		if info.PullUsername != "" && info.PullUsername != info.PushUsername {
			server.reader = &githttp.BasicAuth{Username: info.PullUsername, Password: info.PullPassword}
		}
		server.endpoint, err = c.tunnelTo(ctx, service[2], service[1], service[3])
	}
	return server, err
}

func (c *Checker) tunnelTo(ctx context.Context, namespace, service, portText string) (string, error) {
	if c.target.Cluster == nil {
		return "", errors.New("it is inside a cluster, and the task has none; set kubeconfig")
	}
	port, err := strconv.Atoi(portText)
	if err != nil {
		return "", err
	}
	tunnel, err := c.target.Cluster.NewTunnel(namespace, cluster.SvcResource, service, "", 0, port)
	if err != nil {
		return "", err
	}
	c.closers = append(c.closers, tunnel.Close)
	if err := kube.Forward(ctx, tunnel); err != nil {
		return "", fmt.Errorf("%w; check that its pod is running, and that this user may port-forward", err)
	}
	return tunnel.HTTPEndpoints()[0], nil
}

// session starts a conversation about the server's copy of a package's repository.
func (g *gitServer) session(repoURL string, login *githttp.BasicAuth) (transport.UploadPackSession, error) {
	withoutRef, _, err := transform.GitURLSplitRef(repoURL)
	if err != nil {
		return nil, err
	}
	location, err := transform.GitURL(g.endpoint, withoutRef, g.login.Username)
	if err != nil {
		return nil, err
	}
	endpoint, err := transport.NewEndpoint(location.String())
	if err != nil {
		return nil, err
	}
	return g.client.NewUploadPackSession(endpoint, login)
}

func (g *gitServer) explain(err error) error {
	var wrapped *plumbing.UnexpectedError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, transport.ErrAuthenticationRequired), errors.Is(err, transport.ErrAuthorizationFailed):
		return fmt.Errorf("the git server %s refused the login of %s; check %s", g.address, g.login.Username, gitLogin)
	case errors.As(err, &wrapped):
		err = wrapped.Err
	}
	if answered, ok := errors.AsType[*githttp.Err](err); ok && remote.Busy(answered.StatusCode()) {
		err = fmt.Errorf("%w; %s", err, remote.BusyCure)
	}
	return fmt.Errorf("%w the git server %s: %w", ErrUnreachable, g.address, remote.Explain(err, gitLogin))
}
