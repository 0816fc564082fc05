package site

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

const noteName = "zarf-ansible-rollout"

var noteFormat = document.Format[note]{
	Number: 1, Label: "zarf-ansible/rollout", Key: "rollout.json",
	Cure: "test the site by hand and delete that Secret, after which a site that matches its stack is taken for done",
}

// note lists the packages of a cluster that a rollout has begun on, and that have not passed their soak and gate.
// It goes by package, since a stack need not have a name. docs/contributing/stored-formats.md defines the format.
type note struct {
	Format   int        `json:"format"`
	Packages []unproven `json:"packages"`

	Unknown document.Unknown `json:"-"`
}

type unproven struct {
	Package    string `json:"package"`
	Namespace  string `json:"namespace,omitempty"`
	Time       string `json:"time"`
	PlanDigest string `json:"planDigest"`
	// Versions are those that rollouts have set out to deploy since Before.
	Versions []string `json:"versions"`
	Before   before   `json:"before"`

	Unknown document.Unknown `json:"-"`
}

// before is what a package goes back to.
type before struct {
	Deployed bool   `json:"deployed"`
	Version  string `json:"version"`
	// Deploy is the newest number in the package's history.
	Deploy int `json:"deploy"`
	// Run is the number in the history of the Stack, once the deploy has told it.
	Stack string `json:"stack,omitempty"`
	Run   *int   `json:"run,omitempty"`

	Unknown document.Unknown `json:"-"`
}

func (u unproven) subject() receipt.Subject {
	return receipt.Subject{Package: u.Package, Namespace: u.Namespace}
}

// holds is false once someone has deployed another version outside a rollout. Going back would undo their work.
func (u unproven) holds(recorded *state.DeployedPackage) bool {
	if recorded == nil {
		return true
	}
	version := recorded.Data.Metadata.Version
	return version == u.Before.Version || slices.Contains(u.Versions, version)
}

// replace puts entries in the place of those of the subjects.
func (n *note) replace(subjects []receipt.Subject, entries []unproven) {
	n.Packages = slices.DeleteFunc(n.Packages, func(u unproven) bool { return slices.Contains(subjects, u.subject()) })
	n.Packages = append(n.Packages, entries...)
}

func loadNote(ctx context.Context, client kubernetes.Interface) (*note, *corev1.Secret, error) {
	secret, err := document.GetSecret(ctx, client, noteName)
	if secret == nil {
		return &note{Format: noteFormat.Number}, nil, err
	}
	stored, err := noteFormat.Open(secret)
	return stored, secret, err
}

// editNote starts again if another stack's rollout has written meanwhile. The Secret goes with its last entry.
func editNote(ctx context.Context, client kubernetes.Interface, edit func(*note)) error {
	isOvertaken := func(err error) bool {
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
	}
	err := retry.OnError(retry.DefaultRetry, isOvertaken, func() error {
		stored, secret, err := loadNote(ctx, client)
		if err != nil {
			return err
		}
		edit(stored)
		return saveNote(ctx, client, stored, secret)
	})
	if err != nil {
		return fmt.Errorf("cannot store the rollout's progress in %s: %w", document.Where(noteName), err)
	}
	return nil
}

func saveNote(ctx context.Context, client kubernetes.Interface, stored *note, secret *corev1.Secret) error {
	secrets := client.CoreV1().Secrets(state.ZarfNamespaceName)
	data, err := noteFormat.Pack(stored)
	switch {
	case err != nil, len(stored.Packages) == 0 && secret == nil:
		return err
	case len(stored.Packages) == 0:
		return secrets.Delete(ctx, noteName, metav1.DeleteOptions{
			Preconditions: &metav1.Preconditions{ResourceVersion: &secret.ResourceVersion},
		})
	case secret != nil:
		secret.Data = data
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
		return err
	}
	secret = &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: noteName, Labels: map[string]string{noteFormat.Label: "true"}}, Data: data,
	}
	if _, err = secrets.Create(ctx, secret, metav1.CreateOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	// The release may hold the cluster's first init. zarf adopts a bare namespace.
	bare := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: state.ZarfNamespaceName}}
	if _, err = client.CoreV1().Namespaces().Create(ctx, bare, metav1.CreateOptions{}); err == nil {
		_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	}
	return err
}
