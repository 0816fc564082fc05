package render

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// secondRender renders a release again with stand-ins for its secrets. What then differs depends on a secret, however
// YAML or a template has reshaped it. So does what a chart makes at random, which is mostly secret too.
type secondRender struct {
	// renderer is as it was before the first render, and keeps what the second does to itself.
	renderer Renderer
	first    *scope
	from     source
	folder   string
	past     history
}

func (r *Renderer) secondRender(first *scope, from source, folder string, past history) secondRender {
	renderer := *r
	renderer.capabilities = r.capabilities.Copy()
	renderer.in.Secrets = &redact.Set{}
	return secondRender{renderer: renderer, first: first, from: from, folder: folder, past: past}
}

func (r secondRender) secrets() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.first.secrets, r.first.ownSecrets))))
}

func (r secondRender) run(ctx context.Context, standIn func(any) any) (*kube.Release, error) {
	s, err := r.renderer.scopeOf(r.first.component.Name)
	if err != nil {
		return nil, err
	}
	carriers := newCarriers(r.secrets(), r.first.in.Secrets, standIn)
	s.replaceSecrets(carriers.standIn)
	carriers.replaceIn(s)
	s.begin(r.past.base)
	return r.renderer.dryRun(ctx, s, r.from, r.folder, r.past)
}

// sensitiveFields lists the fields of a release that depend on a secret, which is all of them if no stand-in renders.
func (r secondRender) sensitiveFields(ctx context.Context, release *kube.Release) []string {
	secrets := r.secrets()
	if len(secrets) == 0 {
		return nil
	}
	r.from.skipSchema = true
	other := &kube.Release{}
	for _, standIn := range standIns {
		if rendered, err := r.run(ctx, standIn); err == nil {
			other = rendered
			break
		}
	}
	return newComparison(secrets, r.first.in.Secrets).releases(release, other)
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// maskFailure takes out of the first render's error the words that come from a secret. zarf will fail with the same
// words, so they become secrets of the task.
func (r secondRender) maskFailure(ctx context.Context, failure error) error {
	secrets := r.secrets()
	if len(secrets) == 0 {
		return failure
	}
	var common []string
	cure := ". The cause is the content of a secret. " +
		"If that has characters which YAML reads, such as a quote, # or :, " +
		"give one without them, or have the package quote it"
	if _, err := r.run(ctx, standIn(opaque, false)); err != nil {
		common = word.FindAllString(err.Error(), -1)
		cure = ""
	}
	known, all := r.first.in.Secrets, strings.ToLower(strings.Join(secrets, " "))
	whole := word.FindAllString(all, -1)
	text := word.ReplaceAllStringFunc(known.MaskMessage(failure.Error()), func(found string) string {
		lower := strings.ToLower(found)
		isPart := (len(found) >= shortestPart && strings.Contains(all, lower)) ||
			(len(found) > 1 && slices.Contains(whole, lower))
		isEncoded := len(found) >= 3*shortestPart && strings.ContainsAny(found, "0123456789")
		if slices.Contains(common, found) || (!isPart && !isEncoded) {
			return found
		}
		if len(found) >= shortestPart {
			known.AddUnlessWord(found)
		}
		return redact.Placeholder
	})
	return maskedError{text: text + cure, cause: failure}
}

type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }

func (e maskedError) Unwrap() error { return e.cause }
