// Package definitionedit alters the definition that zarf's deploy loops over, for what its options cannot say.
// zarf records the definition that it is given, so each change carries its own undoing.
package definitionedit

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

const (
	// prefix starts the path of the image archive that holds the names, and has the format's number.
	prefix = "zarf-ansible/images/1:"
	// pushDescription names the action that waits for the images.
	pushDescription = zarfcli.OwnAction + "pushes the images"
	// noValue is a path that no package has.
	noValue = ".zarf-ansible-copy"
)

type names struct {
	Images        []string                `json:"images,omitempty"`
	ImageArchives []v1alpha1.ImageArchive `json:"imageArchives,omitempty"`
}

// HideImages returns the component with no image, on each of which zarf would spend half a second even if it is there.
// It keeps one empty archive, so that it still needs the cluster.
// If await is not empty, that shell command runs where zarf would push, after the before actions.
func HideImages(component v1alpha1.ZarfComponent, await string) v1alpha1.ZarfComponent {
	if len(component.GetImages()) == 0 {
		return component
	}
	text, _ := json.Marshal(names{component.Images, component.ImageArchives}) // Text and lists of text cannot fail.
	component.Images = nil
	component.ImageArchives = []v1alpha1.ImageArchive{{Path: prefix + string(text)}}
	if await != "" {
		component.Actions.OnDeploy.Before = append(slices.Clip(component.Actions.OnDeploy.Before),
			awaiting(pushDescription, await))
	}
	return component
}

// NeedCluster has zarf connect and load its state for a component that acts on the host alone.
func NeedCluster(component v1alpha1.ZarfComponent) v1alpha1.ZarfComponent {
	component.ImageArchives = []v1alpha1.ImageArchive{{Path: prefix + "{}"}}
	return component
}

// awaiting gives each setting, so that the component's defaults do not apply.
func awaiting(description, command string) v1alpha1.ZarfComponentAction {
	return v1alpha1.ZarfComponentAction{
		Description: description, Cmd: command, Shell: &v1alpha1.Shell{Linux: "/bin/sh", Darwin: "/bin/sh"},
		Dir: new(""), Mute: new(true), MaxRetries: new(0), MaxTotalSeconds: new(0),
	}
}

// CopyValues has zarf copy the package's values before it maps them into these charts, which it does only where a path
// is excluded. Otherwise it would merge a chart's overrides into the values that later charts and actions share.
func CopyValues(component v1alpha1.ZarfComponent, charts []string) v1alpha1.ZarfComponent {
	component.Charts = slices.Clone(component.Charts)
	for i, chart := range component.Charts {
		if slices.Contains(charts, chart.Name) {
			mappings := slices.Clone(chart.Values)
			for j := range mappings {
				mappings[j].ExcludePaths = append(slices.Clip(mappings[j].ExcludePaths), noValue)
			}
			component.Charts[i].Values = mappings
		}
	}
	return component
}

// Restore undoes every change in each component of a definition, and reports whether there was any to undo.
func Restore(definition *v1alpha1.ZarfPackage) (restored bool) {
	for i := range definition.Components {
		component := &definition.Components[i]
		restored = restoreChecks(component) || restored
		for _, chart := range component.Charts {
			for j, mapping := range chart.Values {
				if at := slices.Index(mapping.ExcludePaths, noValue); at >= 0 {
					chart.Values[j].ExcludePaths = append([]string(nil), mapping.ExcludePaths[:at]...)
					restored = true
				}
			}
		}
		if len(component.ImageArchives) != 1 {
			continue
		}
		var hidden names
		text, isHidden := strings.CutPrefix(component.ImageArchives[0].Path, prefix)
		if !isHidden || json.Unmarshal([]byte(text), &hidden) != nil {
			continue
		}
		component.Images, component.ImageArchives, restored = hidden.Images, hidden.ImageArchives, true
		before := &component.Actions.OnDeploy.Before
		if last := len(*before) - 1; last >= 0 && (*before)[last].Description == pushDescription {
			*before = append([]v1alpha1.ZarfComponentAction(nil), (*before)[:last]...)
		}
	}
	return restored
}
