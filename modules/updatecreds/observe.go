package updatecreds

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/crypto/bcrypt"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
)

var errNotSetUp = errors.New("run zarf_init first")

// components names the init component that deploys each service.
var components = map[string]string{registry: "zarf-registry", git: "git-server", agent: "zarf-agent"}

// situation is what the cluster says of the service, at one moment.
type situation struct {
	facts
	state   *state.State
	journal *journal
	// initPackage is the one whose record has the service's component, if any.
	initPackage string
	// release holds the credentials. It is nil for an external server.
	release *kube.Release
	// adminPassword is the one that zarf's own git server accepts now.
	adminPassword string
}

func loginOf(zarfState *state.State, service string) login {
	switch r, g := zarfState.RegistryInfo, zarfState.GitServer; service {
	case registry:
		return login{r.Address, r.PushUsername, r.PushPassword, r.PullUsername, r.PullPassword}
	case git:
		return login{g.Address, g.PushUsername, g.PushPassword, g.PullUsername, g.PullPassword}
	}
	return login{}
}

func (u *update) observe(ctx context.Context) (s *situation, err error) {
	s = &situation{}
	if s.state, err = record.State(ctx, u.client.Zarf, u.task.Secrets); err != nil {
		return nil, err
	}
	if s.state == nil {
		return nil, fmt.Errorf("the cluster is not initialised; %w", errNotSetUp)
	}
	s.stored = loginOf(s.state, u.service)
	if s.stored.Address == "" && (u.service != agent || !s.state.AgentIsConfigured()) {
		return nil, fmt.Errorf("zarf's state has no %s to update; %w, with the component %s", u.service, errNotSetUp, components[u.service])
	}
	if s.journal, err = u.loadJournal(ctx); err != nil {
		return nil, err
	} else if s.journal != nil {
		s.unfinished = &s.journal.intent
	}
	if err := u.locate(ctx, s); err != nil {
		return nil, err
	}
	if s.staysInternal {
		if err := u.observeOwn(ctx, s); err != nil {
			return nil, err
		}
	}
	s.pullSecrets, err = u.stalePullSecrets(ctx, s.state)
	return s, err
}

// locate finds out whether the service is zarf's own, now and at the address that it is to have.
func (u *update) locate(ctx context.Context, s *situation) error {
	address := u.given.Address
	if s.unfinished != nil {
		address = cmp.Or(address, s.unfinished.Login.Address)
	}
	address = cmp.Or(address, s.stored.Address)
	switch u.service {
	case agent:
		s.internal, s.staysInternal = true, true
		s.certificate, s.userProvided = s.state.AgentTLS, s.state.AgentTLSUserProvided
	case git:
		s.internal, s.staysInternal = s.state.GitServer.IsInternal(), address == state.ZarfInClusterGitServiceURL
	case registry:
		s.internal = s.state.RegistryInfo.IsInternal()
		if s.staysInternal = s.internal; address != s.stored.Address {
			mode, _, err := u.client.Zarf.ResolveRegistryMode(ctx, address)
			s.staysInternal = mode != state.RegistryModeExternal
			return err
		}
	}
	return nil
}

// observeOwn asks zarf's own server whether the stored credentials hold.
func (u *update) observeOwn(ctx context.Context, s *situation) error {
	releaseName, err := u.findDeployment(ctx, s)
	if err != nil {
		return err
	}
	if releaseName != "" {
		if s.release, err = u.client.LastRelease(ctx, state.ZarfNamespaceName, releaseName); err != nil {
			return err
		}
	}
	switch {
	case !s.internal:
		return nil
	case s.release == nil:
		return fmt.Errorf("zarf's own %s is not deployed; %w, with the component %s", u.service, errNotSetUp, components[u.service])
	case u.service == git:
		return u.checkGitLogins(ctx, s)
	case u.service == registry:
		return u.checkHtpasswd(ctx, s)
	}
	return u.checkAgent(ctx, s)
}

// findDeployment looks for the service's component as zarf will, and names its release.
func (u *update) findDeployment(ctx context.Context, s *situation) (string, error) {
	packages, err := u.client.Zarf.GetDeployedZarfPackages(ctx)
	if err != nil {
		return "", fmt.Errorf("listing the deployed packages: %w", err)
	}
	name := components[u.service]
	for _, deployed := range packages {
		if deployed.Data.IsInitConfig() && slices.ContainsFunc(deployed.Data.Components, func(c v1alpha1.ZarfComponent) bool { return c.Name == name }) {
			s.initPackage = deployed.Name
			break
		}
	}
	if u.service != agent {
		return map[string]string{registry: cluster.ZarfRegistryName, git: giteaRelease}[u.service], nil
	}
	// The name of the agent's release depends on the init package.
	hook, err := u.client.Typed.AppsV1().Deployments(state.ZarfNamespaceName).Get(ctx, "agent-hook", metav1.GetOptions{})
	if err != nil {
		return "", unlessNotFound(err)
	}
	return hook.Annotations[kube.ReleaseNameAnnotation], nil
}

func unlessNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// liveSecrets reads those Secrets to which the release gives the key. One that is missing is a mismatch.
func (u *update) liveSecrets(ctx context.Context, s *situation, key string) ([]*corev1.Secret, error) {
	var found []*corev1.Secret
	for _, object := range s.release.Objects {
		_, encoded, _ := unstructured.NestedFieldNoCopy(object.Object, "data", key)
		_, plain, _ := unstructured.NestedFieldNoCopy(object.Object, "stringData", key)
		if !kube.RefOf(object).IsSecret() || (!encoded && !plain) {
			continue
		}
		switch secret, err := u.secrets().Get(ctx, object.GetName(), metav1.GetOptions{}); {
		case apierrors.IsNotFound(err):
			s.mismatches = append(s.mismatches, "the Secret zarf/"+object.GetName()+" is missing")
		case err != nil:
			return nil, err
		default:
			found = append(found, secret)
		}
	}
	return found, nil
}

func (u *update) checkHtpasswd(ctx context.Context, s *situation) error {
	secrets, err := u.liveSecrets(ctx, s, "htpasswd")
	for _, secret := range secrets {
		for _, account := range [][2]string{{s.stored.PushUsername, s.stored.PushPassword}, {s.stored.PullUsername, s.stored.PullPassword}} {
			admits := func(line string) bool {
				hash, isUser := strings.CutPrefix(line, account[0]+":")
				return isUser && bcrypt.CompareHashAndPassword([]byte(strings.TrimSpace(hash)), []byte(account[1])) == nil
			}
			if !slices.ContainsFunc(strings.Split(string(secret.Data["htpasswd"]), "\n"), admits) {
				s.mismatches = append(s.mismatches, "the registry does not accept the stored password of "+account[0])
			}
		}
	}
	return err
}

func (u *update) checkAgent(ctx context.Context, s *situation) error {
	secrets, err := u.liveSecrets(ctx, s, corev1.TLSCertKey)
	if err != nil {
		return err
	}
	for _, secret := range secrets {
		if !bytes.Equal(secret.Data[corev1.TLSCertKey], s.certificate.Cert) {
			s.mismatches = append(s.mismatches, "the Secret zarf/"+secret.Name+" does not hold the stored certificate")
		}
	}
	for _, object := range s.release.Objects {
		if object.GetKind() != "MutatingWebhookConfiguration" {
			continue
		}
		live, err := u.client.Typed.AdmissionregistrationV1().MutatingWebhookConfigurations().Get(ctx, object.GetName(), metav1.GetOptions{})
		if unlessNotFound(err) != nil {
			return err
		}
		distrusts := func(hook admissionv1.MutatingWebhook) bool {
			return !bytes.Equal(hook.ClientConfig.CABundle, s.certificate.CA)
		}
		if err != nil {
			s.mismatches = append(s.mismatches, "the webhook "+object.GetName()+" is missing")
		} else if slices.ContainsFunc(live.Webhooks, distrusts) {
			s.mismatches = append(s.mismatches, "the webhook "+live.Name+" does not trust the stored certificate")
		}
	}
	return nil
}

// preflight refuses what zarf would fail on only after it has begun.
func (u *update) preflight(ctx context.Context, s *situation, p plan) error {
	switch {
	case !s.staysInternal:
		return nil
	case s.release == nil, s.initPackage == "" && u.service != git:
		return fmt.Errorf("zarf's record of the init package lacks the component %s, as after phases with the command line; %w, with that component",
			components[u.service], errNotSetUp)
	case s.release.Pending() && s.unfinished == nil && !u.params.RecoverPending:
		return fmt.Errorf("the Helm %s is %s: another Helm or zarf is working on it, or was killed; once you are sure that none is, set recover_pending: true",
			s.release, s.release.Status)
	case u.service == git, s.release.Status != kube.StatusDeployed, p.wanted.Login.Address != s.stored.Address:
		return nil
	}
	checker := drift.Checker{Client: u.client, ForceConflicts: u.params.ForceConflicts != nil && *u.params.ForceConflicts}
	report, err := checker.Detect(ctx, s.release)
	if err != nil {
		return err
	}
	return (&drift.Report{Conflicts: report.Conflicts}).Err()
}
