package soak

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
)

// An edit is something that happens between two runs. It says what it did, or nothing if it found nothing to act on.
type edit func(*sequence) string

// An edit that is listed twice is chosen twice as often.
var edits = []edit{
	newBuild, newBuild, newBuild, newBuild, newBuild, newBuild, newBuild, newBuild,
	newInput, newInput, newInput, newInput, newDataBuild, newPeerBuild, moveBetweenPackages, earlierTask, earlierTask,
	editField, editField, editField, editField, addField, deleteObject, deleteObject, deleteSecret, createAhead,
	deployByHand, removeByHand, helmByHand,
}

// managers are the field managers of kubectl and of the Python client.
var managers = []string{"kubectl-edit", "kubectl-patch", "OpenAPI-Generator"}

func newBuild(s *sequence) string { return "a new build " + s.NewBuild() }

func newDataBuild(s *sequence) string { return "a new build " + s.NewDataBuild() }

func newPeerBuild(s *sequence) string {
	if !s.ListsPeer() {
		return ""
	}
	return "a new build of the peer " + s.NewPeerBuild()
}

func moveBetweenPackages(s *sequence) string {
	if !s.ListsPeer() {
		return ""
	}
	moved := s.MoveBetweenPackages()
	if moved == "" {
		return ""
	}
	return "a pair of new builds " + moved
}

// earlierTask brings back what later builds have dropped.
func earlierTask(s *sequence) string {
	earlier, found := s.otherBuild(s.succeeded)
	if !found {
		return ""
	}
	s.Task = earlier
	return fmt.Sprintf("the task of %s comes back, with the inputs %+v", s.Package.Version(), s.Inputs)
}

// otherBuild picks one of the last few tasks, with another build than the present one.
func (s *sequence) otherBuild(tasks []generate.Task) (generate.Task, bool) {
	others := slices.DeleteFunc(slices.Clone(tasks), func(task generate.Task) bool {
		return task.Package.Build == s.Package.Build
	})
	if len(others) == 0 {
		return generate.Task{}, false
	}
	return generate.Pick(s.random, others[max(0, len(others)-3):]...), true
}

func newInput(s *sequence) string { return "the inputs become " + s.NewInput() }

// target picks an object that a release keeps. A hook has done its work, and a namespace cannot go without controllers.
func (s *sequence) target() *unstructured.Unstructured {
	live := s.live.snapshot(s.t).objects
	maps.DeleteFunc(live, func(_ string, object *unstructured.Unstructured) bool {
		return object.GetKind() == generate.Namespace.Name || isHook(object)
	})
	return s.pick(live)
}

func (s *sequence) pick(from objects) *unstructured.Unstructured {
	if len(from) == 0 {
		return nil
	}
	return from[generate.Pick(s.random, from.keys()...)]
}

func (s *sequence) patch(object *unstructured.Unstructured, operation, pointer string, value any) string {
	patch, err := json.Marshal([]any{map[string]any{"op": operation, "path": pointer, "value": value}})
	assert.NilError(s.t, err)
	options := metav1.PatchOptions{
		FieldManager: generate.Pick(s.random, managers...), FieldValidation: metav1.FieldValidationStrict,
	}
	patched, err := s.live.client(object).
		Patch(context.Background(), object.GetName(), types.JSONPatchType, patch, options)
	if err != nil || patched.GetResourceVersion() == object.GetResourceVersion() {
		return ""
	}
	s.edited[object.GetUID()] = true
	return fmt.Sprintf("%s patches %s with %s", options.FieldManager, keyOf(object), patch)
}

// editField changes or removes any field that the API server lets it, the package's or not.
func editField(s *sequence) string {
	object := s.target()
	if object == nil {
		return ""
	}
	fields := leaves(content(object), "")
	for range 10 {
		pointer := generate.Pick(s.random, slices.Sorted(maps.Keys(fields))...)
		// This text is base64 too, as a Secret needs.
		operation, value := generate.Pick(s.random, "replace", "replace", "remove"), any("edit")
		switch old := fields[pointer].(type) {
		case int64:
			value = old + 1
		case bool:
			value = !old
		}
		// A CRD whose names or versions are gone would hide its custom resources from the judge.
		if object.GetKind() == generate.CRD.Name && !strings.Contains(pointer, "/metadata/") &&
			!strings.HasSuffix(pointer, "/description") {
			continue
		}
		if done := s.patch(object, operation, pointer, value); done != "" {
			return done
		}
	}
	return ""
}

// additions are what someone might add to an object of each kind, beside a label.
var additions = map[string]struct{ pointer, value string }{
	"ConfigMap":     {"/data/added", "by hand"},
	"NetworkPolicy": {"/spec/ingress", "[{}]"},
	"Role":          {"/rules/-", `{apiGroups: [""], resources: [secrets], verbs: [get]}`},
	"RoleBinding":   {"/subjects/-", "{kind: User, name: added}"},
	"Service":       {"/spec/ports/-", "{name: added, port: 9000}"},
	"Deployment":    {"/spec/template/spec/containers/0/env/-", "{name: ADDED, value: by hand}"},
	"Widget":        {"/spec/sizes/-", "9"},
}

func addField(s *sequence) string {
	object := s.target()
	if object == nil {
		return ""
	}
	addition, found := additions[object.GetKind()]
	if !found {
		return s.patch(object, "add", "/metadata/labels/team", "ops")
	}
	var value any
	assert.NilError(s.t, yaml.Unmarshal([]byte(addition.value), &value))
	return s.patch(object, "add", addition.pointer, value)
}

func (s *sequence) delete(object *unstructured.Unstructured) string {
	if object == nil {
		return ""
	}
	s.live.remove(s.t, object)
	return "someone deletes " + keyOf(object)
}

func deleteObject(s *sequence) string { return s.delete(s.target()) }

// deleteSecret takes a pull Secret, one of Helm's revisions, zarf's record or something that the modules store.
func deleteSecret(s *sequence) string {
	now := s.live.snapshot(s.t)
	return s.delete(s.pick(generate.Pick(s.random, now.pullSecrets, now.revisions, now.records, now.records)))
}

// createAhead makes an object by hand, which the next build then has too.
func createAhead(s *sequence) string {
	added := s.AddObject()
	s.note(s.Package)
	done := fmt.Sprintf("a new build adds %s", added)
	added.Source = generate.Literal
	added.Gated = false
	added.Hook = ""
	added.Number = generate.Pick(s.random, 1, 2, 3)
	object := &unstructured.Unstructured{}
	assert.NilError(s.t, yaml.Unmarshal([]byte(s.Package.Manifest(added, false)), object))
	created, err := s.live.client(object).Create(context.Background(), object, metav1.CreateOptions{
		FieldManager: "kubectl-create",
	})
	if err != nil {
		return done
	}
	s.edited[created.GetUID()] = true
	return done + ", which someone has created already"
}

// createUsersResource makes a custom resource that no package has. It does nothing if there is one, or no CRD.
func createUsersResource(s *sequence) string {
	widget := generate.Object{Kind: generate.Widget, Name: usersResources + "widget", Source: generate.Literal}
	widget.Namespace = s.Package.Namespaces()[0]
	widget.Word = "precious"
	widget.Extra = s.random.IntN(4) > 0
	object := &unstructured.Unstructured{}
	assert.NilError(s.t, yaml.Unmarshal([]byte(s.Package.Manifest(widget, false)), object))
	options := metav1.CreateOptions{FieldManager: "kubectl-create", FieldValidation: metav1.FieldValidationIgnore}
	created, err := s.live.client(object).Create(context.Background(), object, options)
	if apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) {
		return ""
	}
	assert.NilError(s.t, err)
	return fmt.Sprintf("a user creates %s with %v", keyOf(created), created.Object["spec"])
}

// zarf runs the command line, which may fail and leave its work half done.
func (s *sequence) zarf(args ...string) string {
	// It may give a kept object to a release.
	clear(s.kept)
	done, output := "zarf "+strings.Join(args, " "), s.live.zarf(s.t, args...)
	if output.ExitCode == 0 {
		return done
	}
	lines := strings.Split(strings.TrimSpace(output.Stderr), "\n")
	return fmt.Sprintf("%s, which fails (%.200s)", done, lines[len(lines)-1])
}

// deployByHand deploys the task, or an earlier one, with zarf's command line.
func deployByHand(s *sequence) string {
	tasks := append(slices.Clone(s.succeeded), s.Task, s.Task)
	args := s.command(generate.Pick(s.random, tasks[max(0, len(tasks)-5):]...))
	if s.random.IntN(2) == 0 {
		args = append(args, "--force-conflicts")
	}
	return s.zarf(args...)
}

func removeByHand(s *sequence) string {
	args := []string{"package", "remove", s.Package.Name, "--confirm"}
	if s.random.IntN(4) > 0 {
		args = append(args, "--components="+generate.Pick(s.random, s.Package.Components...).Name)
	}
	return s.zarf(args...)
}

func helmByHand(s *sequence) string {
	revision := s.pick(s.live.snapshot(s.t).revisions)
	if revision == nil {
		return ""
	}
	labels, namespace := revision.GetLabels(), "--namespace="+revision.GetNamespace()
	if s.random.IntN(3) == 0 {
		return s.zarf("tools", "helm", "uninstall", labels["name"], namespace)
	}
	return s.zarf("tools", "helm", "rollback", labels["name"], labels["version"], namespace)
}
