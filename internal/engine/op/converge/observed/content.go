package observed

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// Content is what a build of the package holds for one component.
type Content struct {
	// Digest covers its definition, its files, charts, images and git refs, and what it reads of the package's own.
	Digest string
	// OthersImages maps the references of the other components' images to their digests.
	OthersImages map[string]string
}

// longestTemplate is far more than Helm can store of a file that a variable names.
const longestTemplate = 16 << 20

func (o *Observer) scan(ctx context.Context, component desired.Component) (*placeholders.Set, error) {
	layout, err := o.Package.Layout(ctx, desired.Definitions(o.Desired.Components))
	if err != nil {
		return nil, err
	}
	want := o.Desired
	texts := []string{
		fmt.Sprint(want.Values), fmt.Sprint(want.Variables), fmt.Sprint(want.Definition.Constants),
		fmt.Sprint(want.ChartOverrides[component.Name]),
	}
	for name, variable := range want.Variables {
		if variable.FileHash == "" {
			continue
		}
		text, err := startOf(o.Task.Env.Abs(variable.Value))
		if err != nil {
			return nil, fmt.Errorf("the file of variable %s cannot be read: %w", name, err)
		}
		texts = append(texts, text)
	}
	return placeholders.Component(layout.DirPath(), component.ZarfComponent, texts...)
}

func startOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, longestTemplate))
	return string(text), err
}

func (o *Observer) content(
	ctx context.Context, component desired.Component, reads *placeholders.Set,
) (*Content, error) {
	layout, err := o.Package.Layout(ctx, desired.Definitions(o.Desired.Components))
	if err != nil {
		return nil, err
	}
	archive, err := placeholders.ArchiveDigest(layout.DirPath(), component.Name)
	if err != nil {
		return nil, err
	}
	// A package may lack the images and repositories that the task does not push. Any other is refused for that.
	repos, _ := o.Package.Repos(ctx, component.ZarfComponent)
	images, _ := o.Package.Images(component.ZarfComponent)
	content := &Content{OthersImages: map[string]string{}}
	for _, other := range o.Desired.Definition.Components {
		if other.Name == component.Name {
			continue
		}
		theirs, _ := o.Package.Images(other)
		for _, image := range theirs {
			content.OthersImages[image.Reference] = image.Digest
		}
	}
	content.Digest, err = stackitem.Hash(asDeployed(component.ZarfComponent), archive, images, repos,
		reads.OfPackage(o.Desired.Definition))
	return content, err
}

// asDeployed leaves out what only describes or selects a component, and where its builder found its files.
func asDeployed(component v1alpha1.ZarfComponent) v1alpha1.ZarfComponent {
	component.Description, component.DeprecatedGroup = "", ""
	component.Default, component.Required = false, nil
	component.Import = v1alpha1.ZarfComponentImport{}
	component.Images, component.ImageArchives = component.GetImages(), nil
	component.Charts = edited(component.Charts, func(chart *v1alpha1.ZarfChart) {
		chart.LocalPath = ""
		chart.ValuesFiles = make([]string, len(chart.ValuesFiles))
		chart.TemplatedValuesFiles = make([]string, len(chart.TemplatedValuesFiles))
	})
	component.Manifests = edited(component.Manifests, func(manifest *v1alpha1.ZarfManifest) {
		manifest.Files = make([]string, len(manifest.Files))
		manifest.Kustomizations = make([]string, len(manifest.Kustomizations))
	})
	component.Files = edited(component.Files, func(file *v1alpha1.ZarfFile) { file.Source = "" })
	return component
}

func edited[T any](items []T, edit func(*T)) (copies []T) {
	for _, item := range items {
		edit(&item)
		copies = append(copies, item)
	}
	return copies
}
