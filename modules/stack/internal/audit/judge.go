package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
)

// judge turns one host's result into its entry in the report. Whatever it cannot understand is no pass.
func judge(host string, result any) cluster {
	c := cluster{Host: host, Status: statusUnchecked}
	var task registered
	text, err := json.Marshal(result)
	if err == nil {
		err = json.Unmarshal(text, &task)
	}
	if err != nil {
		c.Msg = fmt.Sprintf("The host's result is not one of zarf_stack (%v). "+
			"Use programs from one release of the collection.", err)
		return c
	}
	c.gather(task.calls())
	c.addInspections(task.calls())
	c.conclude()
	return c
}

func (c *cluster) gather(calls []registered) {
	byPosition := map[int]checkedPackage{}
	var faults []string
	for _, call := range calls {
		packages := call.packages()
		for _, p := range packages {
			if earlier, seen := byPosition[p.Position]; !seen || earlier.Status == statusSkipped {
				byPosition[p.Position] = p
			}
		}
		if (call.Failed || call.Unreachable || call.Failure != "") &&
			!slices.ContainsFunc(packages, has(statusFailed)) {
			faults = append(faults, cmp.Or(call.Failure, call.message(), "The task failed, and gave no reason."))
		}
	}
	for _, position := range slices.Sorted(maps.Keys(byPosition)) {
		c.Packages = append(c.Packages, byPosition[position])
	}
	for _, call := range calls {
		c.Warnings = append(c.Warnings, call.ownWarnings(c.Packages)...)
	}
	c.Warnings = slices.Compact(c.Warnings)
	c.Msg = strings.Join(slices.Compact(faults), "\n")
}

func (c *cluster) conclude() {
	some := func(matches func(checkedPackage) bool) bool { return slices.ContainsFunc(c.Packages, matches) }
	switch {
	case !some(checkedPackage.wasCompared):
		c.Status = statusUnchecked
		c.explainUnchecked()
	case c.Msg != "" || some(has(statusFailed)) || some(has(statusUnchecked)):
		c.Status = statusFailed
	case some(has(statusDiffers)):
		c.Status = statusDiffers
	case some(checkedPackage.IsUnhealthy) || c.Findings.Worst() == checkup.Critical:
		c.Status = statusUnhealthy
	default:
		c.Status = statusOK
	}
}

// explainUnchecked says once what every package would, as when the cluster's API does not answer.
func (c *cluster) explainUnchecked() {
	for i := range c.Packages {
		if p := &c.Packages[i]; p.Status == statusFailed {
			c.Msg = cmp.Or(c.Msg, p.Msg)
			p.Status = statusUnchecked
		}
	}
	c.Msg = cmp.Or(c.Msg,
		"No package was checked. See that the host's stack is not empty, and that only and skip leave a package.")
}

func has(s status) func(checkedPackage) bool {
	return func(p checkedPackage) bool { return p.Status == s }
}

// wasCompared tells a package that a converge would refuse, having seen the cluster, from one that never saw it.
func (p checkedPackage) wasCompared() bool {
	return p.Status == statusOK || p.Status == statusDiffers ||
		(p.Status == statusFailed && (len(p.Reasons) > 0 || p.DeployedVersion != "" || p.Health != ""))
}
