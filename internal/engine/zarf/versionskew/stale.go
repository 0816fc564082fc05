package versionskew

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
)

// The fields of a newer zarf that a change can make untrue. Any other is kept as it is.
const (
	packageData  = "packageData"
	deployConfig = "deployConfig"
	lastEvent    = "lastEvent"
	agentInfo    = "agentInfo"
)

// State encodes a state with those unknown fields of an earlier one that still hold. earlier may be nil.
func State(earlier []byte, now *state.State) ([]byte, error) {
	return encodeWith(earlier, now, func(before reading[state.State]) {
		// A newer zarf prefers agentInfo, and rebuilds it from these if it is missing.
		was := before.value
		if !reflect.DeepEqual(was.AgentTLS, now.AgentTLS) || was.AgentTLSUserProvided != now.AgentTLSUserProvided ||
			was.AgentMutationPolicy != now.AgentMutationPolicy {
			delete(before.whole, agentInfo)
		}
	})
}

// Record encodes a record with those unknown fields of an earlier one that still hold. earlier may be nil.
func Record(earlier []byte, now *state.DeployedPackage) ([]byte, error) {
	return encodeWith(earlier, now, func(before reading[state.DeployedPackage]) {
		was := before.value
		if was.Digest != now.Digest || was.Data.Metadata.AggregateChecksum != now.Data.Metadata.AggregateChecksum {
			forgetBuild(before.whole)
			delete(before.whole, "data")
		}
		for _, component := range now.DeployedComponents {
			at := slices.IndexFunc(was.DeployedComponents, func(c state.DeployedComponent) bool {
				return c.Name == component.Name
			})
			if at < 0 {
				delete(before.whole, deployConfig)
				continue
			}
			// Generation 0 is our own mark, and no deploy.
			entry := was.DeployedComponents[at]
			if entry.Status != component.Status ||
				(entry.ObservedGeneration != component.ObservedGeneration && component.ObservedGeneration != 0) {
				forgetEvent(before.whole, component.Name)
			}
		}
		narrowPackageData(before.whole, now)
	})
}

func encodeWith[T any](earlier []byte, now *T, dropStale func(reading[T])) ([]byte, error) {
	document, err := written(now)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		before, err := read[T](earlier)
		if err != nil {
			return nil, err
		}
		dropStale(before)
		copyUnknown(before.whole, before.known, document)
	}
	return json.Marshal(document)
}

// narrowPackageData has it define the same components as the record's own definition, and drops
// it if it lacks one that is deployed.
func narrowPackageData(record object, now *state.DeployedPackage) {
	for _, definition := range as[object](record[packageData]) {
		components := as[[]any](as[object](definition)["components"])
		for _, deployed := range now.DeployedComponents {
			if !slices.ContainsFunc(components, func(component any) bool {
				return nameOf(component) == deployed.Name
			}) {
				delete(record, packageData)
			}
		}
		if components != nil {
			as[object](definition)["components"] = slices.DeleteFunc(components, func(component any) bool {
				return !slices.ContainsFunc(now.Data.Components, func(c v1alpha1.ZarfComponent) bool {
					return c.Name == nameOf(component)
				})
			})
		}
	}
}

// Deploy is what zarf is about to deploy.
type Deploy struct {
	Digest     string
	Components []string
	Connected  bool
	// Variables and Overrides are those that the task sets. Values are the package's own with Overrides merged in.
	Variables         map[string]string
	Overrides, Values map[string]any
	ChartOverrides    map[string]map[string]map[string]any
}

// WithoutStale returns a record less what the deploy makes untrue.
// Much of that cannot be told from the record afterwards.
func (d Deploy) WithoutStale(record []byte) ([]byte, error) {
	before, err := read[state.DeployedPackage](record)
	if err != nil {
		return nil, err
	}
	if before.value.Digest != d.Digest {
		forgetBuild(before.whole)
	}
	wasConnected := before.value.GetPackageConnectivity() == state.PackageConnectivityConnected
	if wasConnected != d.Connected || !d.repeats(as[object](before.whole[deployConfig])) {
		delete(before.whole, deployConfig)
	}
	for _, name := range d.Components {
		forgetEvent(before.whole, name)
	}
	return json.Marshal(before.whole)
}

// repeats says that the deploy has the inputs of a deployConfig, as a repair has.
func (d Deploy) repeats(config object) bool {
	variables := func(given object) object {
		upper := object{}
		for name, value := range given {
			upper[strings.ToUpper(name)] = value
		}
		return upper
	}
	ours, err := written(d)
	if err != nil {
		return false
	}
	same := func(key, field string) bool {
		theirs, values := as[object](config[key]), as[object](ours[field])
		return len(theirs)+len(values) == 0 || reflect.DeepEqual(theirs, values)
	}
	return reflect.DeepEqual(variables(as[object](config["setVariables"])), variables(as[object](ours["Variables"]))) &&
		(same("values", "Overrides") || same("values", "Values")) && same("valuesOverridesMap", "ChartOverrides")
}

func forgetBuild(record object) {
	delete(record, packageData)
	delete(record, deployConfig)
}

func forgetEvent(record object, component string) {
	for _, entry := range as[[]any](record["deployedComponents"]) {
		if nameOf(entry) == component {
			delete(as[object](entry), lastEvent)
		}
	}
}

func nameOf(item any) string { return as[string](as[object](item)["name"]) }
