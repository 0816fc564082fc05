package versionskew

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/goccy/go-yaml"        //nolint:depguard // Only zarf's own parser shows what zarf skips.
	"github.com/goccy/go-yaml/ast"    //nolint:depguard // As above.
	"github.com/goccy/go-yaml/parser" //nolint:depguard // As above.
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/api/v1beta1"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// IsNewer says that a version of zarf is later than the linked one. That of a development build is not.
func IsNewer(version string) bool {
	parsed, err := semver.NewVersion(version)
	return err == nil && parsed.GreaterThan(semver.MustParse(module.ZarfVersion))
}

// harmless matches the fields that describe a package or its build, and that no deploy acts on.
var harmless = regexp.MustCompile(`^(build\.|attachments$|components\[[^]]*\]\.(import|actions\.onCreate)(\.|$))`)

// maxNamed bounds the fields that one error names.
const maxNamed = 5

// CheckDefinition fails if the linked zarf would misread a built zarf.yaml, of which it skips
// whatever it does not know.
func CheckDefinition(text []byte) error {
	var builder string
	var features []string
	for node, whole := range documents(text) {
		builder = cmp.Or(as[string](as[object](whole["build"])["version"]), builder)
		switch version := cmp.Or(as[string](whole["apiVersion"]), v1alpha1.APIVersion); {
		case IsNewer(builder) && whole["kind"] == string(v1alpha1.ZarfInitConfig):
			return fmt.Errorf("it is an init package of zarf %s, "+
				"which needs that zarf to set it up, and this module is built on %s; "+
				"upgrade the collection, or use an init package of %[2]s", builder, module.ZarfVersion)
		case version == v1beta1.APIVersion:
			features = append(features, unknownFeatures[v1beta1.Package](node, whole)...)
		case version != v1alpha1.APIVersion:
			features = append(features, "apiVersion "+version)
		case IsNewer(builder): // What an older zarf alone knew has been retired on purpose.
			features = append(features, unknownFeatures[v1alpha1.ZarfPackage](node, whole)...)
		}
	}
	if len(features) == 0 {
		return nil
	}
	if features = slices.Compact(slices.Sorted(slices.Values(features))); len(features) > maxNamed {
		features = append(features[:maxNamed], fmt.Sprintf("%d more", len(features)-maxNamed))
	}
	needed := "a newer zarf"
	if IsNewer(builder) {
		needed += ", such as " + builder + ", which built it"
	}
	return fmt.Errorf("it uses %s, which this module's zarf %s would skip or misread. "+
		"It needs %s; upgrade the collection, or build the package without that",
		strings.Join(features, ", "), module.ZarfVersion, needed)
}

func unknownFeatures[T any](node ast.Node, whole object) (features []string) {
	if as[object](as[object](whole["build"])["differential"]) != nil {
		return []string{"the newer form of build.differential"}
	}
	var definition T
	err := yaml.NodeToValue(node, &definition)
	known, unwritable := written(definition)
	if err != nil || unwritable != nil {
		return []string{
			"a form of " + cmp.Or(as[string](whole["apiVersion"]), v1alpha1.APIVersion) +
				" in which a field has another type",
		}
	}
	visitUnknown(whole, known, "", func(path string, value any) {
		if !isEmpty(value) && !harmless.MatchString(path) {
			features = append(features, path)
		}
	})
	return features
}

// Attachments returns, as text, what a built zarf.yaml lists under the key that has replaced documentation.
func Attachments(text []byte) string {
	for _, whole := range documents(text) {
		if !isEmpty(whole["attachments"]) {
			return fmt.Sprint(whole["attachments"])
		}
	}
	return ""
}

// documents yields each mapping in a zarf.yaml. Whatever else it holds is for zarf's own loader to refuse.
func documents(text []byte) iter.Seq2[ast.Node, object] {
	return func(yield func(ast.Node, object) bool) {
		file, err := parser.ParseBytes(text, 0)
		for i := 0; err == nil && i < len(file.Docs); i++ {
			var whole object
			if node := file.Docs[i].Body; node != nil && yaml.NodeToValue(node, &whole) == nil && !yield(node, whole) {
				return
			}
		}
	}
}
