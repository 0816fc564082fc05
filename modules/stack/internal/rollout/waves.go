package rollout

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Assign numbers each host's wave, from 1. A host that no wave takes is left out of the result.
//
// Each wave takes from the hosts that are left, in their order. As in Ansible's serial, a percentage is of all the
// hosts and rounds down to at least one, and a last count or percentage repeats.
func Assign(waves []Wave, hosts []string, groups map[string][]string) (map[string]int, error) {
	for _, wave := range waves {
		if _, exists := groups[wave.Group]; wave.Group != "" && !exists {
			return nil, fmt.Errorf("%s: the inventory has no group %s; %s",
				WavesVariable, wave.Group, params.Suggest(wave.Group, slices.Collect(maps.Keys(groups))))
		}
	}
	assigned, left := map[string]int{}, slices.Clone(hosts)
	for at := 0; len(left) > 0; at++ {
		wave := waves[min(at, len(waves)-1)]
		if wave.Group != "" && at >= len(waves) {
			break
		}
		for _, host := range wave.take(left, len(hosts), groups) {
			assigned[host] = at + 1
		}
		left = slices.DeleteFunc(left, func(host string) bool { return assigned[host] > 0 })
	}
	if len(assigned) == 0 {
		return nil, fmt.Errorf("%s: none of the groups %v has a site, within any --limit; "+
			"name groups of hosts that are also in the group clusters", WavesVariable, waves)
	}
	return assigned, nil
}

func (w Wave) take(left []string, total int, groups map[string][]string) []string {
	if w.Group != "" {
		return slices.DeleteFunc(slices.Clone(left), func(host string) bool {
			return !slices.Contains(groups[w.Group], host)
		})
	}
	size := max(1, w.Count, int(math.Floor(w.Percent*float64(total)/100)))
	return left[:min(size, len(left))]
}
