package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// world is a cluster with an external registry, to which things are done as the modules would do them.
type world struct {
	Rules
	Facts
}

func newWorld() *world {
	w := &world{Rules{KeepVersions: 2, KnowsOthers: true}, Facts{Repositories: map[string]artifact.Repository{}}}
	w.State = &state.State{RegistryInfo: state.RegistryInfo{
		Address: "registry.example:5000/site", RegistryMode: state.RegistryModeExternal,
	}}
	return w
}

func hash(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// put stores a manifest of 1 byte, with a layer of 10 of its own and one of 100 that all share. Its digest is hash(content).
func (w *world) put(path, content string, tags ...string) {
	if w.Repositories[path].Tags == nil {
		w.Repositories[path] = artifact.Repository{Tags: map[string]string{}, Manifests: map[string]artifact.Manifest{}}
	}
	w.Repositories[path].Manifests[hash(content)] = artifact.Manifest{Size: 1, Blobs: map[string]int64{hash("layer of " + content): 10, hash("base"): 100}}
	for _, tag := range tags {
		w.Repositories[path].Tags[tag] = hash(content)
	}
}

// makeIndex turns a manifest of the repository web into an index of new ones.
func (w *world) makeIndex(content string, children ...string) {
	index := artifact.Manifest{Size: 1}
	for _, child := range children {
		w.put("web", child)
		index.Children = append(index.Children, hash(child))
	}
	w.Repositories["web"].Manifests[hash(content)] = index
}

// push takes images as "reference", whose content is that text, or as "reference=content".
func (w *world) push(version string, images []string) (definition v1alpha1.ZarfPackage, pushed []imagelist.Image) {
	definition.Metadata = v1alpha1.ZarfMetadata{Version: version, AggregateChecksum: fmt.Sprint(images)}
	definition.Components = []v1alpha1.ZarfComponent{{Name: "app"}}
	for _, text := range images {
		reference, content, differs := strings.Cut(text, "=")
		if !differs {
			content = reference
		}
		image, err := imagelist.Locate(reference, hash(content))
		if err != nil {
			panic(err)
		}
		w.put(image.Repository, content, image.Tags...)
		pushed, definition.Components[0].Images = append(pushed, image), append(definition.Components[0].Images, reference)
	}
	return definition, pushed
}

func (w *world) named(name string) *Package {
	for i := range w.Packages {
		if w.Packages[i].ImageList.Package == name {
			return &w.Packages[i]
		}
	}
	w.Packages = append(w.Packages, Package{ImageList: imagelist.Of(receipt.Subject{Package: name}), Contents: store.Contents{Receipts: &receipt.Set{}}})
	return w.named(name)
}

func (w *world) record(name string, definition v1alpha1.ZarfPackage, status state.ComponentStatus) {
	w.named(name).Record = &state.DeployedPackage{Name: name, Data: definition, DeployedComponents: []state.DeployedComponent{{Name: "app", Status: status}}}
}

func (w *world) fail(name, version string, images ...string) v1alpha1.ZarfPackage {
	known := w.named(name)
	known.ImageList.Learn(known.Contents)
	w.remember(name)
	definition, pushed := w.push(version, images)
	known.ImageList.Add(definition, pushed)
	w.record(name, definition, state.ComponentStatusFailed)
	return definition
}

func (w *world) deploy(name, version string, images ...string) {
	definition := w.fail(name, version, images...)
	w.record(name, definition, state.ComponentStatusSucceeded)
	w.named(name).ImageList.Confirm(definition)
	w.remember(name)
}

// remember puts a deploy that has succeeded in the package's history, with the digests that its tags hold.
func (w *world) remember(name string) {
	known := w.named(name)
	if !known.IsWhole() || (len(known.Points) > 0 && known.Points[0].Record == known.Record) {
		return
	}
	point := &history.Point{Record: known.Record, Images: map[string]string{}}
	for _, image := range imagelist.Recorded(known.Record) {
		point.Images[image.Reference] = digestOf(image, w.Repositories[image.Repository])
	}
	known.Points = slices.Insert(known.Points, 0, point)
}

// stackRan has a stack's runs need the shop's points at these places, the newest first.
func (w *world) stackRan(places ...int) {
	shop := w.named("shop")
	shop.StackPoints = [][]*history.Point{nil}
	for _, at := range places {
		shop.StackPoints[0] = append(shop.StackPoints[0], shop.Points[at])
	}
}

// byHand changes only the registry and zarf's record, as zarf's command line or a rollback does.
func (w *world) byHand(name, version string, images ...string) {
	definition, _ := w.push(version, images)
	w.record(name, definition, state.ComponentStatusSucceeded)
}

func (w *world) mirror(images ...string) {
	mirrored := imagelist.OfMirrored("mirrored")
	mirrored.Add(w.push("1", images))
	w.Packages = append(w.Packages, Package{ImageList: mirrored})
}

func (w *world) plan() *Plan {
	for _, known := range w.Packages {
		known.ImageList.Learn(known.Contents)
	}
	return For(w.Rules, &w.Facts)
}
