package updatecreds

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"golang.org/x/crypto/bcrypt"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// liveSecrets reads those Secrets to which the release gives the key. One that is missing is a mismatch.
func (u *update) liveSecrets(ctx context.Context, s *observed, key string) ([]*corev1.Secret, error) {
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

func (u *update) checkHtpasswd(ctx context.Context, s *observed) error {
	secrets, err := u.liveSecrets(ctx, s, "htpasswd")
	for _, secret := range secrets {
		for _, account := range [][2]string{
			{s.stored.PushUsername, s.stored.PushPassword}, {s.stored.PullUsername, s.stored.PullPassword},
		} {
			admits := func(line string) bool {
				hash, isUser := strings.CutPrefix(line, account[0]+":")
				return isUser &&
					bcrypt.CompareHashAndPassword([]byte(strings.TrimSpace(hash)), []byte(account[1])) == nil
			}
			if !slices.ContainsFunc(strings.Split(string(secret.Data["htpasswd"]), "\n"), admits) {
				s.mismatches = append(s.mismatches, "the registry does not accept the stored password of "+account[0])
			}
		}
	}
	return err
}

func (u *update) checkAgent(ctx context.Context, s *observed) error {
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
		live, err := u.client.Typed.AdmissionregistrationV1().MutatingWebhookConfigurations().
			Get(ctx, object.GetName(), metav1.GetOptions{})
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
