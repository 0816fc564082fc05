// Package journal reads what a stack's history says of a run: who runs it, and how its packages stand.
package journal

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/restore"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// parallelReads bounds the packages that are read at once.
const parallelReads = 8

// Author starts the summary of a run with when it is, and who runs it.
func Author(ctx context.Context, task *module.Task, client *kube.Client) stackhistory.Summary {
	summary := stackhistory.Summary{Time: time.Now().UTC().Format(time.RFC3339)}
	login := task.Env.Get("USER")
	if account, err := user.Current(); err == nil {
		login = account.Username
	}
	host, _ := os.Hostname()
	summary.User = cmp.Or(task.Env.Get("SUDO_USER"), login, "unknown") + "@" + host
	// A review stores nothing. A cluster before Kubernetes 1.28 has none.
	review, err := client.Typed.AuthenticationV1().SelfSubjectReviews().
		Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err == nil {
		summary.KubernetesUser = review.Status.UserInfo.Username
	}
	return summary
}

// Steps are a named stack's own writes, in a run that changes something.
func Steps(stack string) flow.Sequence {
	members := flow.Step{Kind: flow.Members, Targets: flow.ZarfSecrets(membership.SecretName(stack))}
	return append(stackhistory.Steps(stack), members)
}

// IDOf is a member's ID as the history has it.
func IDOf(id membership.ID) stackhistory.ID {
	return stackhistory.ID{Name: id.Package, Namespace: id.Namespace}
}

// MemberID is the reverse of IDOf.
func MemberID(id stackhistory.ID) membership.ID { return membership.ID(id.Subject()) }

// Reading says what a state is read from.
type Reading struct {
	Seen membership.Snapshot
	// Listing adds to the packages that the stack has stored as listed.
	Listing membership.Listing
	// AsTried asks for each package's last deploy, and not for the last that succeeded.
	AsTried bool
}

// State only reads.
func (r Reading) State(ctx context.Context, client *kube.Client) (stackhistory.State, error) {
	var state stackhistory.State
	packages, err := concurrently.Map(ctx, parallelReads, r.listed(),
		func(ctx context.Context, entry membership.Entry) (*stackhistory.Package, error) {
			return r.read(ctx, client, entry)
		})
	if err != nil {
		return state, err
	}
	for _, deployed := range packages {
		if deployed != nil {
			state.Packages = append(state.Packages, *deployed)
		}
	}
	for id := range r.Seen.Deployed {
		if state.Package(IDOf(id)) == nil {
			state.Others = append(state.Others, IDOf(id))
		}
	}
	slices.SortFunc(state.Others, func(a, b stackhistory.ID) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	state.Members, err = document.Marshal(r.Seen.Own.Members)
	return state, err
}

// MembersOf is the reverse of what State stores.
func MembersOf(state stackhistory.State) (members []membership.Member, err error) {
	if len(state.Members) > 0 {
		err = document.Unmarshal(state.Members, &members)
	}
	return members, err
}

func (r Reading) listed() []membership.Entry {
	var entries []membership.Entry
	for _, member := range r.Seen.Own.Members {
		if member.Listed {
			entries = append(entries, membership.Entry{Member: member})
		}
	}
	for _, entry := range r.Listing.Entries {
		at := slices.IndexFunc(entries, func(other membership.Entry) bool { return other.ID == entry.ID })
		if at < 0 {
			entries = append(entries, entry)
		} else if entry.Progress == membership.Converged {
			entries[at].Version = entry.Version
		}
	}
	return entries
}

// read returns nil for a package that is not deployed.
func (r Reading) read(ctx context.Context, client *kube.Client, entry membership.Entry) (*stackhistory.Package, error) {
	deployed, isDeployed := r.Seen.Deployed[entry.ID]
	found := &stackhistory.Package{Record: deployed.Record, Init: deployed.Init}
	found.ID = IDOf(entry.ID)
	found.Version = deployed.Version
	switch {
	case !isDeployed && entry.OnHost:
		found.OnHost = true
		found.Version = entry.Version
		return found, nil
	case !isDeployed && !r.AsTried:
		return nil, nil
	}
	contents, err := store.Store{Client: client, Subject: found.Subject()}.Load(ctx, nil)
	if err != nil {
		return nil, err
	}
	past, err := history.Load(ctx, client, found.Subject())
	if err != nil {
		return nil, err
	}
	// What this adds is stored, under the same number, by the package's next deploy or rollback.
	if err := restore.CatchUp(ctx, client, nil, past, contents); err != nil {
		return nil, err
	}
	last := past.LastGood()
	if r.AsTried && len(past.Entries) > 0 {
		last = past.Entries[0]
	}
	switch {
	case last == nil && !isDeployed:
		return nil, nil
	case last == nil, deployed.Init && last.Version != deployed.Version:
		return found, nil
	}
	found.Version = last.Version
	found.Identity = last.Identity
	found.Number = last.Number
	found.Mark = last.Mark()
	if found.Mark != "" {
		left := restore.AddedSince(last.Point, contents)
		found.LeftComponents = left.Components
		found.LeftReleases = left.Releases
	}
	return found, nil
}
