package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

var (
	// wholeName matches an image with its tag or digest, also within an argument or a config file.
	wholeName = regexp.MustCompile(`[a-z0-9][\w.-]*(:\d+)?(/[\w.-]+)*(:\w[\w.-]*|@sha256:\w{64})(@sha256:\w{64})?`)
	// These match the keys under which a custom resource gives the parts of an image's name.
	registryKey = regexp.MustCompile(`(?i)registry$`)
	nameKey     = regexp.MustCompile(`(?i)image|repo`)
	tagKey      = regexp.MustCompile(`(?i)(tag|version)$`)
)

// Mentioned lists all that may be an image's name in a release's objects. An operator can start a pod from any field,
// and a text that is no image keeps nothing.
func Mentioned(release *kube.Release) []string {
	names := sets.New[string]()
	for _, object := range slices.Concat(release.Objects, release.Hooks) {
		addMentions(names, object.Object)
	}
	return sets.List(names)
}

func addMentions(names sets.Set[string], value any) {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, ":") {
			names.Insert(wholeName.FindAllString(value, -1)...)
		}
	case []any:
		for _, item := range value {
			addMentions(names, item)
		}
	case map[string]any:
		names.Insert(joined(value)...)
		for _, item := range value {
			addMentions(names, item)
		}
	}
}

// joined puts together the names whose parts are fields of one mapping.
func joined(fields map[string]any) (names []string) {
	starts, ends := []string{""}, []string{""}
	for _, registry := range textsUnder(registryKey, fields) {
		starts = append(starts, registry+"/")
	}
	for _, tag := range textsUnder(tagKey, fields) {
		ends = append(ends, ":"+tag)
	}
	for _, name := range textsUnder(nameKey, fields) {
		for _, start := range starts {
			for _, end := range ends {
				names = append(names, start+name+end)
			}
		}
	}
	return names
}

func textsUnder(key *regexp.Regexp, fields map[string]any) (texts []string) {
	for name, value := range fields {
		switch value.(type) {
		case string, int64, float64: // YAML makes a number of a tag such as 16.
			if text := fmt.Sprint(value); key.MatchString(name) && !strings.ContainsAny(text, " \n") {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
