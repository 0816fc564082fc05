package zarfinit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// In proxy mode the injector stays, and the registry and its proxy pull their images from its payload for good.
// zarf renews that payload only with the seed, which must not run again, so a registry that needs
// other images gets them here.

// payloadStale says that the injector may lack an image of the registry that is about to be deployed.
func payloadStale(stored state.InjectorInfo, running *kube.Release, rendered []*kube.Release) bool {
	// The sums differ after an upgrade that renewed the payload and was then rolled back.
	sum, _, _ := unstructured.NestedString(running.Config,
		"proxy", "injector", "shasum")
	if sum != stored.PayLoadShaSum {
		return true
	}
	wanted, have := podImages(rendered...), podImages(running)
	return len(wanted) == 0 ||
		slices.ContainsFunc(wanted, func(image string) bool { return !slices.Contains(have, image) })
}

func podImages(releases ...*kube.Release) []string {
	var images []string
	for _, release := range releases {
		for _, container := range containersOf(release, "containers") {
			if image, ok := container["image"].(string); ok {
				images = append(images, image)
			}
		}
	}
	return images
}

// containersOf returns the items of these lists in each of the release's pod templates.
func containersOf(release *kube.Release, lists ...string) []map[string]any {
	var found []map[string]any
	for _, object := range release.Objects {
		for _, list := range lists {
			field, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec", list)
			containers, _ := field.([]any)
			for _, container := range containers {
				fields, _ := container.(map[string]any)
				found = append(found, fields)
			}
		}
	}
	return found
}

// seedComponents returns the package's injector and seed, whether or not the task selects them.
func seedComponents(pkg v1alpha1.ZarfPackage) (injecting, seeding v1alpha1.ZarfComponent, found bool) {
	for _, component := range pkg.Components {
		switch component.Name {
		case injector:
			injecting = component
		case seed:
			seeding = component
		}
	}
	return injecting, seeding, len(injecting.Files) > 0 && seeding.Name != ""
}

// storePayload stores the package's injector and seed images as the seed would, and notes them in info.
func (r *request) storePayload(ctx context.Context, client *kube.Client, info *state.InjectorInfo) error {
	r.task.Progress.Step("renewing the injector's images")
	dir, seeding, err := r.unpackSeed(ctx)
	if err != nil {
		return err
	}
	names, sum, err := client.Zarf.CreateInjectorConfigMaps(ctx, dir,
		filepath.Join(dir, layout.ImagesDir), seeding.GetImages(), r.pkg.Definition.Metadata.Name)
	if err != nil {
		return err
	}
	info.PayLoadConfigMapAmount = len(names)
	info.PayLoadShaSum = sum
	return os.RemoveAll(dir)
}

// unpackSeed returns a new folder with what zarf makes the injector's payload of, and the package's seed.
func (r *request) unpackSeed(ctx context.Context) (dir string, seeding v1alpha1.ZarfComponent, err error) {
	injecting, seeding, _ := seedComponents(r.pkg.Definition)
	used := []v1alpha1.ZarfComponent{injecting, seeding}
	if err := r.pkg.Check(ctx, source.Use{Components: used}); err != nil {
		return "", seeding, err
	}
	if dir, err = r.task.TempDir("payload"); err != nil {
		return "", seeding, err
	}
	if err := r.pkg.UnpackImages(ctx, used, dir); err != nil {
		return "", seeding, err
	}
	return dir, seeding, r.unpackInjector(ctx, injecting, dir)
}

// unpackInjector puts the injector's program in dir, under the name that zarf looks for.
func (r *request) unpackInjector(ctx context.Context, injecting v1alpha1.ZarfComponent, dir string) error {
	index := slices.IndexFunc(injecting.Files, func(file v1alpha1.ZarfFile) bool {
		return filepath.Base(file.Target) == injector
	})
	if index < 0 {
		return fmt.Errorf("component %s of the package has no file named %[1]s", injector)
	}
	unpacked, err := r.pkg.Layout(ctx, []v1alpha1.ZarfComponent{injecting})
	if err != nil {
		return err
	}
	files, err := unpacked.GetComponentDir(ctx, dir, injector, layout.FilesComponentDir)
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(files, layout.ComponentFileRelPath(index, injecting.Files[index].Target)),
		filepath.Join(dir, injector))
}
