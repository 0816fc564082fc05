package versions

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		wanted  Range
		in, out []string
	}{
		{">=1.2.3", []string{"1.2.3", "v1.2.4", "2", "1.10"}, []string{"1.2.2", "0.9.9"}},
		{">= 1.2.3", []string{"1.2.3"}, []string{"1.2.2"}},
		{">=v1.2.0 <2.0.0", []string{"1.2.0", "1.99.0"}, []string{"2.0.0", "2.0.0-eks-1", "1.1.9"}},
		{">=1.2, <1.4", []string{"1.3.9"}, []string{"1.4.0"}},
		{"1.2.3", []string{"1.2.3", "1.2.3-upstream"}, []string{"1.2.4"}},
		{"==1.2.3", []string{"1.2.3"}, []string{"1.2.4"}},
		{"!=1.2.3", []string{"1.2.4"}, []string{"1.2.3", "1.2.3+k3s1", "1.2.3-gke.1"}},
		{"1.30", []string{"1.30.0", "v1.30.9+rke2r1"}, []string{"1.3.0", "1.31.0"}},
		{"^1.2.3", []string{"1.9.0"}, []string{"2.0.0", "1.2.2"}},
		{"~1.2.3", []string{"1.2.9"}, []string{"1.3.0"}},
		{"1.x || >=3", []string{"1.5.0", "3.1.0"}, []string{"2.0.0"}},
		{"1.2 - 1.4", []string{"1.4.9"}, []string{"1.5.0"}},
		{">=1.31.0", []string{"v1.31.0+k3s1", "v1.31.0-eks-a737599", "1.31.0-gke.0100", "1.31.0_build.4", "1.31.0-devops", "1.32.0-rc.1"},
			[]string{"1.31.0-rc.1", "v1.31.0-rc1+k3s1", "1.31.0-alpha.0", "1.30.9-eks-1"}},
		{">=1.30.0-0 <1.31.0", []string{"1.30.0-rc.1", "1.30.0-eks-1"}, []string{"1.31.0-eks-1"}},
		{">=1.2.3-rc.2", []string{"1.2.3-rc.3", "1.2.3-eks-1"}, []string{"1.2.3-rc.1"}},
		{">=1.2.3-acme.2", []string{"1.2.3-acme.10", "1.2.4-acme.0"}, []string{"1.2.3-acme.1"}},
		{">=2024.1", []string{"2024.01.15"}, []string{"2023.12.01"}},
		{"*", []string{"0.0.1"}, []string{"", "latest", "main-4f2a", "1.2.3.4", "2024-01-15", "99999999999999999999.0.0"}},
		{"", []string{"", "latest"}, nil},
	} {
		for _, version := range c.in {
			assert.Check(t, c.wanted.Check(version), "%q in %q", version, c.wanted)
		}
		for _, version := range c.out {
			assert.Check(t, c.wanted.Check(version) != nil, "%q in %q", version, c.wanted)
		}
	}
}

func TestInvalidRangesPassNothing(t *testing.T) {
	for _, wanted := range []Range{"latest", ">=", ">=1.2.3 and <2", "=>>1", "1.2.3.4", ">=1.0 ||", " ", "===="} {
		assert.Check(t, wanted.Validate() != nil, "%q", wanted)
		assert.Check(t, wanted.Check("1.2.3") != nil, "%q", wanted)
	}
}

func TestComparatorsAgreeWithArithmeticWhateverTheSuffix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	triple := func() []int { return []int{random.IntN(3), 8 + random.IntN(4), random.IntN(3)} }
	holds := map[string][]int{">=": {0, 1}, ">": {1}, "<=": {-1, 0}, "<": {-1}, "=": {0}, "!=": {-1, 1}}
	for range 500 {
		actual, bound := triple(), triple()
		suffix := []string{"", "+k3s1", "-eks-1", "-gke.100", "+rke2r1", "-upstream"}[random.IntN(6)]
		version := fmt.Sprintf("v%d.%d.%d%s", actual[0], actual[1], actual[2], suffix)
		for operator, signs := range holds {
			wanted := Range(fmt.Sprintf("%s%d.%d.%d", operator, bound[0], bound[1], bound[2]))
			assert.Equal(t, wanted.Check(version) == nil, slices.Contains(signs, slices.Compare(actual, bound)), "%s in %s", version, wanted)
		}
	}
}

func TestRelease(t *testing.T) {
	assert.Equal(t, Release("v1.31.2+k3s1"), "1.31.2")
	assert.Equal(t, Release("v1.29.3-eks-adc7111"), "1.29.3")
	assert.Equal(t, Release("unknown"), "")
}
