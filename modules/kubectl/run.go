package kubectl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// maxMessage bounds the part of kubectl's stderr that a failure's message repeats.
const maxMessage = 4000

// unknownKinds matches stderr that holds nothing but warnings, and errors for kinds that the cluster does not serve.
var unknownKinds = regexp.MustCompile(
	`^(?:Warning: .*\n)*(?:.*no matches for kind .*\nensure CRDs are installed first\n?)+$`)

func run(ctx context.Context, task *module.Task, p *parameters, r *result) error {
	command := show(p.Args)
	task.Secrets.Add(command.credentials...)
	contents := redact.Union(task.Secrets)
	contents.Add(command.contents...)
	r.Command, r.ExitCode = command.text, -1

	kubectl, err := child.Start(ctx, task, p.Stdin)
	if err != nil {
		return err
	}
	defer kubectl.Close()
	planned, err := newPlan(p.Args)
	if err != nil {
		return errors.New(contents.Mask(err.Error()))
	}
	if planned.effect == opaque {
		r.ChangedSignal = module.SignalUnknown
		if task.CheckMode {
			task.Skipped = true
			task.Msg = "skipped in check mode, as the effect of kubectl " + planned.verb + " cannot be predicted"
			return nil
		}
	}
	if err := checkManifests(planned, task.Env.Dir(), p.Stdin); err != nil {
		return err
	}
	orders, err := prepare(task, planned)
	if err != nil {
		return err
	}
	outcome, err := kubectl.Run(orders)
	defer func() {
		if orders.Kubeconfig != os.DevNull && planned.usesTasksCluster() &&
			recoverRegistry(ctx, task, outcome.ExitCode != 0) {
			maintenance.Report(task, &r.Report)
		}
	}()
	for _, write := range outcome.Writes {
		contents.Add(secretValues(write)...)
	}
	r.Output = strings.TrimRight(outcome.Stdout, "\n")
	r.Stderr = contents.Mask(outcome.Stderr)
	r.ExitCode = outcome.ExitCode
	if !utf8.ValidString(r.Output) {
		task.Warn("kubectl printed bytes that are not UTF-8, " +
			"and zarf.output has U+FFFD in their place; have it print base64")
	}
	if planned.flags("output") == "json" {
		r.Data = parseJSON(r.Output)
	}
	if r.ExitCode > 0 && orders.NoCluster != "" && strings.Contains(r.Stderr, orders.NoCluster) {
		r.Stderr = "" // It names kubectl's fallback server, which was never tried.
		return errors.New(orders.NoCluster)
	}
	if err != nil && planned.effect == observed && !task.CheckMode {
		r.unobserved(task, "kubectl was stopped, perhaps during a write")
	}
	if err := errors.Join(err, r.account(task, planned, outcome.Writes)); err != nil {
		return err
	}
	return r.conclude(task, planned, orders.DryRun)
}

// prepare points kubectl at the task's cluster, and turns a write into a dry run in check mode.
func prepare(task *module.Task, planned plan) (child.Orders, error) {
	orders := child.Orders{Observe: planned.effect == observed, DryRun: planned.effect == observed && task.CheckMode}
	orders.OwnTimeout = planned.flags("request-timeout") != ""
	var flags []string
	if orders.DryRun {
		flags = append(flags, "--dry-run=server")
		if planned.verb == "apply" {
			flags = append(flags, "--force=false") // kubectl has no dry run for it.
		}
	}
	var err error
	switch {
	case planned.isSet("kubeconfig"):
		if task.Common.Context != "" && !planned.isSet("context") {
			flags = append(flags, "--context="+task.Common.Context)
		}
	case planned.effect == opaque && strings.HasPrefix(planned.verb, "config "):
		// An edit is meant for the user's own files, and not for the task's private copy.
		paths := task.Common.Kubeconfig.Paths()
		if len(paths) == 0 {
			return orders, fmt.Errorf("kubectl %s edits a file, so give kubeconfig as a path", planned.verb)
		}
		orders.Kubeconfig = strings.Join(paths, string(filepath.ListSeparator))
	default:
		task.Common.Context = cmp.Or(planned.flags("context"), task.Common.Context)
		if strings.HasPrefix(planned.verb, "config ") {
			orders.Kubeconfig, err = task.KubeconfigToShow()
		} else {
			orders.Kubeconfig, err = task.Kubeconfig()
		}
		mayBeUnused := !task.NamesCluster() && !strings.HasPrefix(planned.verb, "config ")
		if errors.Is(err, kubeconfig.ErrNotFound) || (err != nil && mayBeUnused) {
			// Some commands need no cluster, and --server names one.
			if !planned.isSet("server") {
				orders.NoCluster = err.Error()
			}
			orders.Kubeconfig, err = os.DevNull, nil
		}
	}
	orders.Args = planned.with(flags...)
	return orders, err
}

// account turns what kubectl did into changed, its reasons and the diff.
func (r *result) account(task *module.Task, planned plan, writes []child.Write) error {
	if planned.effect == opaque {
		task.Changed = true
		r.Reasons = append(r.Reasons, module.Reason{Reason: reasonUnobserved, Detail: "kubectl " + planned.verb})
	}
	for _, write := range writes {
		c, changed := changeOf(write)
		if !changed {
			continue
		}
		if c.reason == reasonUnobserved {
			r.unobserved(task, c.object)
			continue
		}
		task.Changed = true
		r.Reasons = append(r.Reasons, module.Reason{Reason: c.reason, Detail: c.object})
		if write.Assumed {
			r.ChangedSignal = module.SignalPartial
		}
		if task.WantDiff {
			diff, err := c.diff()
			if err != nil {
				return err
			}
			task.AddDiff(diff)
		}
	}
	return nil
}

func (r *result) unobserved(task *module.Task, what string) {
	task.Changed, r.ChangedSignal = true, module.SignalPartial
	r.Reasons = append(r.Reasons, module.Reason{Reason: reasonUnobserved, Detail: what})
}

// conclude judges kubectl's exit. A dry run cannot see past a definition that is not there yet, or a replacement.
func (r *result) conclude(task *module.Task, planned plan, dryRun bool) error {
	said := strings.TrimSpace(cmp.Or(r.Stderr, r.Output))
	if len(said) > maxMessage {
		// Masking comes first, as a cut could leave half a secret.
		said = task.Secrets.Mask(said)
		said = "…" + strings.ToValidUTF8(said[max(0, len(said)-maxMessage):], "")
	}
	switch {
	case r.ExitCode == 0:
	case dryRun && (planned.verb == "apply" || planned.verb == "create") && unknownKinds.MatchString(r.Stderr):
		r.unobserved(task, "objects of kinds that the cluster does not serve yet")
	case dryRun && planned.verb == "apply" && planned.isSet("force") && strings.Contains(r.Stderr, " is invalid"):
		r.unobserved(task, "objects that cannot be patched, which --force would delete and create again")
	case strings.Contains(r.Stderr, stall.Error(stall.Limit).Error()):
		return fmt.Errorf("kubectl %s got no answer: %s; "+
			"check the health of the API server and of any load balancer or proxy before it, "+
			"or allow longer with --request-timeout", planned.verb, said)
	default:
		return fmt.Errorf("kubectl %s exited with status %d: %s", planned.verb, r.ExitCode, said)
	}
	task.Msg = "kubectl " + planned.verb + " changed nothing"
	if task.Changed {
		task.Msg = fmt.Sprintf("kubectl %s: %s %s", planned.verb, r.Reasons[0].Reason, r.Reasons[0].Detail)
	}
	if planned.effect == opaque {
		task.Msg = "kubectl " + planned.verb + " ran, and its effect was not observed"
	} else if more := len(r.Reasons) - 1; more > 0 {
		task.Msg += fmt.Sprintf(", and %d more", more)
	}
	return nil
}

// parseJSON returns the one value in a text, a list of them if there are several, or nil if it is not JSON.
func parseJSON(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var values []any
	for decoder.More() {
		var value any
		if decoder.Decode(&value) != nil {
			return nil
		}
		values = append(values, value)
	}
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	default:
		return values
	}
}
