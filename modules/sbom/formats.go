package sbom

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/opencontainers/go-digest"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/sbom/internal/convert"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// asPacked is the format of the package's own files.
	asPacked = "syft"
	// longestName leaves room for the name of a file's draft.
	longestName = 248
	// largestConverted bounds a run's memory, since syft holds an SBOM several times over.
	largestConverted = 256 << 20
)

var conversions = map[string]convert.Format{"cyclonedx": convert.CycloneDX, "spdx": convert.SPDX}

// inFormats returns a package's SBOMs in each of the formats. The converted ones are in the task's temporary folder.
func inFormats(
	ctx context.Context, task *module.Task, pkg *source.Package, packed []source.SBOM, formats []string,
) (all []source.SBOM, _ error) {
	if slices.Contains(formats, asPacked) {
		all = slices.Clone(packed)
	}
	var wanted []convert.Format
	for name, format := range conversions {
		if slices.Contains(formats, name) {
			wanted = append(wanted, format)
		}
	}
	if len(wanted) == 0 {
		return all, nil
	}
	folder, err := task.TempDir("converted")
	if err != nil {
		return nil, err
	}
	for _, sbom := range packed {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		if filepath.Ext(sbom.Name) != ".json" {
			continue
		}
		task.Progress.Step("converting %s", sbom.Name)
		converted, err := convertOne(sbom, builtAt(pkg), wanted, folder)
		if err != nil {
			return nil, fmt.Errorf("the SBOM %s of %s cannot be converted: %w",
				sbom.Name, pkg.Definition.Metadata.Name, err)
		}
		all = append(all, converted...)
	}
	return all, checkDistinct(all)
}

// builtAt is when zarf made the SBOMs. A package that does not say gets the start of 1970.
func builtAt(pkg *source.Package) time.Time {
	built, err := time.Parse(v1alpha1.BuildTimestampFormat, pkg.Definition.Build.Timestamp)
	if err != nil {
		return time.Unix(0, 0)
	}
	return built
}

func convertOne(
	sbom source.SBOM, built time.Time, formats []convert.Format, folder string,
) (converted []source.SBOM, _ error) {
	const cure = "set formats to syft to write it as it is"
	if sbom.Size > largestConverted {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB; %s", largestConverted>>20, cure)
	}
	text, err := os.ReadFile(sbom.Path)
	if err != nil {
		return nil, err
	}
	subject := strings.TrimSuffix(sbom.Name, ".json")
	texts, err := convert.To(formats, text, subject, built)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, cure)
	}
	for i, text := range texts {
		name := fileName(subject, formats[i].Extension)
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return nil, err
		}
		converted = append(converted,
			source.SBOM{Name: name, Path: path, Size: int64(len(text)), Sum: digest.FromBytes(text).Encoded()})
	}
	return converted, nil
}

// fileName ends a name that would be too long with its checksum.
func fileName(subject, extension string) string {
	if len(subject+extension) <= longestName {
		return subject + extension
	}
	ending := fmt.Sprintf("-%.16s%s", digest.FromString(subject).Encoded(), extension)
	return strings.ToValidUTF8(subject[:longestName-len(ending)], "") + ending
}

// checkDistinct finds an image whose tag ends as a converted file's name does.
func checkDistinct(sboms []source.SBOM) error {
	taken := map[string]bool{}
	for _, sbom := range sboms {
		if taken[sbom.Name] {
			return fmt.Errorf("two SBOMs would both be called %s; write each format to a dest of its own", sbom.Name)
		}
		taken[sbom.Name] = true
	}
	return nil
}
