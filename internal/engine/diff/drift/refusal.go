package drift

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// refusalIn returns the API server's answer about an object. It is nil for any other error, such as one about the user.
func refusalIn(err error) *apierrors.StatusError {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || kube.Denied(err) || apierrors.IsUnauthorized(err) {
		return nil
	}
	return refusal
}

// ground is why the API server refuses an object.
type ground int

const (
	// unanswered is no verdict on the object: a webhook is down, or the server is busy.
	unanswered ground = iota
	// malformed is an object that does not fit the schema of its kind.
	malformed
	// invalid is a value that validation rejects.
	invalid
	// allocated is a port or an address that another Service holds.
	allocated
	// dependent is an object that needs another, which does not exist.
	dependent
	// forbidden is the verdict of a policy, a quota or a webhook.
	forbidden
)

var (
	deniedByPolicy = regexp.MustCompile(
		`admission webhook .* denied the request|ValidatingAdmissionPolicy .* denied request`)
	namesMissing = regexp.MustCompile(`(?i)not found|does not exist|no \w+ with name|status unknown for quota`)
	// The server reports these with status 500.
	schemaFault = regexp.MustCompile(`failed to create typed (patch|live) object|failed to convert new object`)
)

func groundOf(refusal *apierrors.StatusError) ground {
	message := refusal.ErrStatus.Message
	switch {
	case deniedByPolicy.MatchString(message), apierrors.IsForbidden(refusal):
		if namesMissing.MatchString(message) {
			return dependent
		}
		return forbidden
	case apierrors.IsInvalid(refusal) && strings.Contains(message, "already allocated"):
		return allocated
	case apierrors.IsInvalid(refusal), apierrors.IsRequestEntityTooLargeError(refusal):
		return invalid
	case strings.Contains(message, "calling webhook"), strings.Contains(message, "conversion webhook"),
		strings.Contains(message, "does not support dry run"):
		return unanswered
	case schemaFault.MatchString(message), refusal.ErrStatus.Code == http.StatusBadRequest:
		return malformed
	case apierrors.IsNotFound(refusal):
		return dependent
	}
	return unanswered
}

var (
	saysImmutable = regexp.MustCompile(
		`(?i)immutable|updates to .* are forbidden|may not change|cannot change|` +
			`can ?not be (changed|less than)|may not be (changed|updated)`)
	quotesValue   = regexp.MustCompile(`^(Invalid|Unsupported|Duplicate) value: `)
	showsValue    = regexp.MustCompile(`, got .*`)
	schemaPreface = regexp.MustCompile(`^failed to create typed patch object \(.*?\): (errors:\s*)?`)
)

func isImmutable(refusal *apierrors.StatusError) bool {
	return groundOf(refusal) == invalid && saysImmutable.MatchString(refusal.ErrStatus.Message)
}

// why words the server's refusal. It leaves out the object's values, which may be secret.
func why(ref kube.Ref, refusal *apierrors.StatusError) string {
	status := refusal.ErrStatus
	var faults []string
	if status.Reason == metav1.StatusReasonInvalid && status.Details != nil {
		for _, cause := range status.Details.Causes {
			if cause.Field != "" {
				faults = append(faults, cause.Field+": "+withoutValue(cause.Message))
			}
		}
	}
	switch {
	case len(faults) > 0:
		return strings.Join(abridge(slices.Compact(faults)), "; ")
	case schemaFault.MatchString(status.Message):
		return strings.Join(
			strings.Fields(showsValue.ReplaceAllString(schemaPreface.ReplaceAllString(status.Message, ""), "")), " ")
	case ref.IsSecret():
		return fmt.Sprintf("status %d (%s); the server's words are withheld, as they may quote the Secret",
			status.Code, http.StatusText(int(status.Code)))
	}
	return strings.TrimRight(status.Message, ". \n")
}

// withoutValue drops the value from a message such as `Invalid value: "x":
// must be a number`, and the diff that may follow it.
func withoutValue(message string) string {
	if prefix := quotesValue.FindString(message); prefix != "" {
		rest := message[len(prefix):]
		decoder := json.NewDecoder(strings.NewReader(rest))
		switch message = strings.TrimSuffix(prefix, ": "); {
		case decoder.Decode(new(json.RawMessage)) == nil:
			message += rest[decoder.InputOffset():]
		case strings.Contains(rest, "immutable"):
			message += ": field is immutable"
		}
	}
	message, _, _ = strings.Cut(message, "\n")
	return message
}
