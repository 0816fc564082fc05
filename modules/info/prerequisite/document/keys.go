package document

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"
)

var (
	rangeType   = reflect.TypeFor[versions.Range]()
	versionType = reflect.TypeFor[Version]()
	proseType   = reflect.TypeFor[Prose]()
)

// key is what the tags of one field say.
type key struct {
	name     string
	doc      string
	required bool
	choices  []string
	// minimum bounds a number, or the length of a list. Zero is no bound.
	minimum int
}

func keysOf(structType reflect.Type) []key {
	keys := make([]key, structType.NumField())
	for i := range keys {
		tag := structType.Field(i).Tag
		name, _, optional := strings.Cut(tag.Get("json"), ",")
		keys[i] = key{name: name, doc: tag.Get("doc"), required: !optional}
		if choices := tag.Get("choices"); choices != "" {
			keys[i].choices = strings.Split(choices, ",")
		}
		if minimum, err := strconv.Atoi(tag.Get("minimum")); err == nil {
			keys[i].minimum = minimum
		}
	}
	return keys
}

// exclusion is a pair of keys of which a mapping holds one at most.
type exclusion struct {
	first, second string
	oneRequired   bool
	reason        string
}

var exclusions = map[reflect.Type]exclusion{
	reflect.TypeFor[Requires](): {"fluxcd", "argocd", false, "a package is delivered by one GitOps engine"},
	reflect.TypeFor[Package]():  {"name", "names", true, "an entry has one name or a list of aliases"},
}
