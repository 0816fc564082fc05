package drift

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Rule is one entry of the ignore_drift parameter.
type Rule struct {
	Kind      string   `param:"kind" doc:"The kind of the objects, such as C(Deployment). Any kind if omitted."`
	Name      string   `param:"name" doc:"The name of the objects. C(*) matches any run of characters. Any name if omitted."`
	Namespace string   `param:"namespace" doc:"The namespace of the objects. C(*) matches any run of characters. Any namespace if omitted."`
	Paths     []string `param:"paths" doc:"JSON pointers to the fields to ignore, such as C(/spec/replicas). Write a slash inside a key as C(~1). A segment C(*) matches any key or index. If omitted, the whole object is ignored, even when it is missing."`
}

// Rules is the ignore_drift parameter.
type Rules []Rule

var jsonPointer = regexp.MustCompile(`^(/([^/~]|~[01])+)+$`)

// Validate returns every fault in the rules.
func (rules Rules) Validate() []error {
	var faults []error
	for i, rule := range rules {
		if rule.Kind == "" && rule.Name == "" && rule.Namespace == "" && len(rule.Paths) == 0 {
			faults = append(faults,
				fmt.Errorf("ignore_drift[%d] is empty: give at least one of kind, name, namespace and paths", i))
		}
		for _, pattern := range []string{rule.Name, rule.Namespace} {
			if _, err := path.Match(pattern, ""); err != nil {
				faults = append(faults,
					fmt.Errorf("ignore_drift[%d]: %q is not a name or a pattern such as web-*", i, pattern))
			}
		}
		for _, pointer := range rule.Paths {
			if !jsonPointer.MatchString(pointer) {
				faults = append(faults, fmt.Errorf(
					"ignore_drift[%d]: %q is not a JSON pointer: write it like /spec/replicas, "+
						"with ~1 for a slash and ~0 for a tilde inside a key", i, pointer))
			}
		}
	}
	return faults
}

func (r Rule) selects(ref kube.Ref) bool {
	return (r.Kind == "" || strings.EqualFold(r.Kind, ref.Kind)) &&
		matches(r.Name, ref.Name) && matches(r.Namespace, ref.Namespace)
}

func matches(pattern, name string) bool {
	matched, err := path.Match(pattern, name)
	return pattern == "" || (err == nil && matched)
}

func (rules Rules) ignoreObject(ref kube.Ref) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return r.Paths == nil && r.selects(ref) })
}

func (rules Rules) ignoreField(ref kube.Ref, pointer string) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		return r.selects(ref) && anyCovers(r.Paths, pointer)
	})
}
