package scenario

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// RegistryWrites lists the paths of the requests that change a registry.
type RegistryWrites struct {
	mutex sync.Mutex
	paths []string
}

// Note is a server.Quirk.
func (w *RegistryWrites) Note(request *http.Request) int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		w.paths = append(w.paths, request.URL.Path)
	}
	return 0
}

func (w *RegistryWrites) take() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	paths := w.paths
	w.paths = nil
	return paths
}

type step struct {
	Action           string
	Targets, Deletes []string
}

// WritesAsPlanned runs a module in check mode and then for real, and holds each write of the run to a step that check
// mode listed. Only the Lease is no step.
func WritesAsPlanned(
	t *testing.T, c *cluster.Cluster, registry *RegistryWrites, module string, args ansible.Args,
) ansible.Task {
	t.Helper()
	user := c.NewUser(t)
	registry.take()
	check := ansible.Direct(t, module, args, ansible.On(user), ansible.Check()).Is(t, ansible.Changed)
	assert.Assert(t, len(user.Writes(t))+len(registry.take()) == 0)
	var steps []step
	check.Decode(t, "zarf.steps", &steps)

	run := ansible.Direct(t, module, args, ansible.On(user))
	assert.DeepEqual(t, run.Get("zarf.steps"), check.Get("zarf.steps"))
	writes := user.Writes(t)
	assert.Assert(t, len(writes) > 0, run.Output)
	for _, request := range writes {
		write := parseWrite(request)
		if write.resource == "leases" {
			continue
		}
		write.release = releaseOf(t, c, write)
		assert.Check(t, slices.ContainsFunc(steps, write.belongsTo), "%s: no step for %v among %v",
			module, request, steps)
	}
	for _, path := range registry.take() {
		pushes := func(s step) bool {
			return slices.ContainsFunc(s.Targets, func(target string) bool {
				image, isImage := strings.CutPrefix(target, "image "+fixture.ImageHost)
				repository, _, _ := strings.Cut(image, ":")
				return isImage && strings.Contains(path, repository+"/")
			})
		}
		assert.Check(t, slices.ContainsFunc(steps, pushes), "%s: no step for %s among %v", module, path, steps)
	}
	return run
}

// write has no name if it is a creation, which the audit log records before it has read the body.
type write struct {
	isDeletion                bool
	path                      string
	resource, namespace, name string
	// release is the target that stands for the Helm release whose revision or object it is, if any.
	release string
}

var (
	resourcePath = regexp.MustCompile(`^/(?:api/v1|apis/[^/]+/[^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?$`)
	revisionName = regexp.MustCompile(`^sh\.helm\.release\.v1\.(.+)\.v\d+$`)
)

func parseWrite(request cluster.Request) write {
	path, _, _ := strings.Cut(request.URI, "?")
	w := write{isDeletion: request.Verb == "delete", path: path}
	if parts := resourcePath.FindStringSubmatch(path); parts != nil {
		w.namespace, w.resource, w.name = parts[1], parts[2], parts[3]
	}
	return w
}

func releaseOf(t *testing.T, c *cluster.Cluster, w write) string {
	t.Helper()
	if parts := revisionName.FindStringSubmatch(w.name); parts != nil {
		return "release " + w.namespace + "/" + parts[1]
	}
	var live metav1.PartialObjectMetadata
	text, err := c.Client.Discovery().RESTClient().Get().AbsPath(w.path).DoRaw(t.Context())
	if apierrors.IsNotFound(err) || w.name == "" {
		return "release " + w.namespace + "/"
	}
	assert.NilError(t, errors.Join(err, json.Unmarshal(text, &live)))
	if live.Annotations["helm.sh/hook"] != "" {
		return "hook"
	}
	return "release " + live.Annotations["meta.helm.sh/release-namespace"] +
		"/" + live.Annotations["meta.helm.sh/release-name"]
}

func (w write) belongsTo(s step) bool {
	isRevision := revisionName.MatchString(w.name)
	runsHelm := slices.Contains([]string{"install", "upgrade", "rollback", "uninstall", "undo"}, s.Action)
	if w.isDeletion && slices.ContainsFunc(s.Deletes, w.isTo) {
		return true
	}
	return slices.ContainsFunc(s.Targets, func(target string) bool {
		isNearby := strings.HasPrefix(target, "release "+w.namespace+"/")
		switch {
		case target == "anything in zarf":
			return w.namespace == "zarf"
		case target == "every Namespace":
			return w.resource == "namespaces"
		case target == "pull Secrets in "+w.namespace:
			return slices.Contains([]string{"private-registry", "private-git-server"}, w.name)
		case isRevision:
			return target == w.release
		case w.release == "hook":
			return runsHelm && isNearby
		case w.isDeletion && w.namespace != "zarf":
			// An undo deletes what the deploy has made, which must be gone then.
			return s.Action == "undo" && strings.HasPrefix(target, w.release)
		case strings.HasSuffix(w.release, "/") && runsHelm && isNearby && w.release != "release /":
			return true
		}
		return w.isTo(target) || (runsHelm && target == w.release)
	})
}

// isTo takes a target such as "PersistentVolumeClaim shop/data".
func (w write) isTo(target string) bool {
	kind, place, _ := strings.Cut(target, " ")
	namespace, name, hasNamespace := strings.Cut(place, "/")
	if !hasNamespace {
		namespace, name = "", place
	}
	return w.resource == strings.ToLower(kind)+"s" && w.namespace == namespace && (w.name == name || w.name == "")
}
