package ownership

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Protect sets the plan's protections, and lifts the stale ones. Call it once the receipts are void, and before zarf.
func (p UpgradePlan) Protect(ctx context.Context, client *kube.Client) error {
	for _, protection := range p.Protections {
		annotations := map[string]any{kube.ResourcePolicyAnnotation: kube.KeepPolicy, kube.KeptForAnnotation: protection.For}
		if err := annotate(ctx, client, protection.Ref, annotations); err != nil {
			return fmt.Errorf("keeping Helm from deleting %s: %w", protection.Ref, err)
		}
	}
	for _, stale := range p.Stale {
		if err := stale.lift(ctx, client); err != nil {
			return err
		}
	}
	return nil
}

// Finish lifts the protections whose releases have all been deployed. The others stay for the next run.
// Call it after zarf, and before the receipts are written.
func (p UpgradePlan) Finish(ctx context.Context, client *kube.Client, deployed []string) error {
	var problems []error
	stored := &manifests{client: client}
	for _, protection := range p.Protections {
		if slices.ContainsFunc(protection.Until, func(release string) bool { return !slices.Contains(deployed, release) }) {
			continue
		}
		if protection.Adopts && slices.Contains(deployed, protection.For) {
			problems = append(problems, protection.handOver(ctx, client))
		}
		problems = append(problems, protection.lift(ctx, client))
		if protection.DroppedBy != "" {
			if err := unlessGone(protection.deleteUnlessTaken(ctx, client, stored)); err != nil {
				problems = append(problems, fmt.Errorf("deleting %s, which is no longer in the package: %w", protection.Ref, err))
			}
		}
	}
	return errors.Join(problems...)
}

// Reprieve lifts the protections of the objects that a deploy was to delete. Call it once that has been undone.
func (p UpgradePlan) Reprieve(ctx context.Context, client *kube.Client) (err error) {
	for _, protection := range p.Protections {
		if protection.DroppedBy != "" {
			err = errors.Join(err, protection.lift(ctx, client))
		}
	}
	return err
}

// handOver finishes an adoption. A client-side upgrade leaves a custom resource with the marks of its old release.
func (p Protection) handOver(ctx context.Context, client *kube.Client) error {
	namespace, name, _ := strings.Cut(p.For, "/")
	marks := map[string]any{}
	for key, value := range (&kube.Release{Namespace: namespace, Name: name}).Mark(&unstructured.Unstructured{}).GetAnnotations() {
		marks[key] = value
	}
	if err := annotate(ctx, client, p.Ref, marks); err != nil {
		return fmt.Errorf("marking %s as part of Helm release %s: %w", p.Ref, p.For, err)
	}
	return nil
}

func (p Protection) lift(ctx context.Context, client *kube.Client) error {
	annotations := map[string]any{kube.KeptForAnnotation: nil}
	if !p.KeepPolicy {
		annotations[kube.ResourcePolicyAnnotation] = nil
	}
	if err := annotate(ctx, client, p.Ref, annotations); err != nil {
		return fmt.Errorf("taking the temporary keep policy off %s: %w", p.Ref, err)
	}
	return nil
}

func (p Protection) deleteUnlessTaken(ctx context.Context, client *kube.Client, stored *manifests) error {
	resource, err := resourceOf(client, p.Ref)
	if err != nil {
		return err
	}
	live, err := resource.Get(ctx, p.Ref.Name, metav1.GetOptions{})
	if err != nil || kube.OwnerOf(live) != p.DroppedBy {
		return err
	}
	if held, err := stored.holds(ctx, p.DroppedBy, p.Ref); held || err != nil {
		return err
	}
	return resource.Delete(ctx, p.Ref.Name, metav1.DeleteOptions{
		PropagationPolicy: new(metav1.DeletePropagationBackground), Preconditions: &metav1.Preconditions{UID: new(live.GetUID())},
	})
}

// annotate removes the annotations whose value is nil.
func annotate(ctx context.Context, client *kube.Client, ref kube.Ref, annotations map[string]any) error {
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"annotations": annotations}})
	if err != nil {
		return err
	}
	resource, err := resourceOf(client, ref)
	if err == nil {
		_, err = resource.Patch(ctx, ref.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "zarf-ansible"})
	}
	return unlessGone(err)
}

func resourceOf(client *kube.Client, ref kube.Ref) (dynamic.ResourceInterface, error) {
	mapping, err := client.Mapper.RESTMapping(schema.GroupKind{Group: ref.Group, Kind: ref.Kind})
	if err != nil {
		return nil, err
	}
	return client.Dynamic.Resource(mapping.Resource).Namespace(ref.Namespace), nil
}

func unlessGone(err error) error {
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil
	}
	return err
}

// Omit takes objects out of a stored revision, so that uninstalling it leaves them. The revision's hash changes,
// so call it once the receipts are void.
func Omit(ctx context.Context, client *kube.Client, release *kube.Release, kept []kube.Ref) error {
	if len(kept) == 0 {
		return nil
	}
	return client.SetManifest(ctx, release, slices.DeleteFunc(slices.Clone(release.Objects), func(object *unstructured.Unstructured) bool {
		return slices.ContainsFunc(kept, func(ref kube.Ref) bool { return names(release, object, ref) })
	}))
}

// Readmit undoes Omit for the releases that an uninstall has failed to take, so that the next run finds and names what it keeps.
func Readmit(ctx context.Context, client *kube.Client, releases ...*kube.Release) error {
	for _, release := range releases {
		latest, err := client.LastRelease(ctx, release.Namespace, release.Name)
		if err != nil {
			return err
		}
		if latest == nil || latest.Revision != release.Revision || len(latest.Objects) == len(release.Objects) {
			continue
		}
		if err := client.SetManifest(ctx, release, release.Objects); err != nil {
			return err
		}
	}
	return nil
}

// PrepareUninstalls omits from the releases what must outlive them as things stand now: their data, what another release
// owns, and what spares matches. All lists every release that the run uninstalls.
func PrepareUninstalls(ctx context.Context, client *kube.Client, releases, all []*kube.Release, spares func(kube.Ref) bool) (Data, error) {
	if len(releases) == 0 {
		return Data{}, nil
	}
	observed, err := ObserveUninstalls(ctx, client, all)
	if err != nil {
		return Data{}, err
	}
	now := PlanUninstallKeepingData(observed.Sparing(spares))
	if now.Refusal != nil {
		return Data{}, now.Refusal
	}
	for _, release := range releases {
		if err := Omit(ctx, client, release, now.Kept[release.Key()]); err != nil {
			return Data{}, err
		}
	}
	return now.Data, now.Data.ReleaseClaims(ctx, client)
}
