package phrase

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestAListShowsWhatFitsAndCountsTheRest(t *testing.T) {
	for width, want := range map[int]string{0: "one, and 2 more", 8: "one, two, and 1 more", 15: "one, two, three"} {
		assert.Check(t, cmp.Equal(Fit([]string{"one", "two", "three"}, ", ", width), want))
	}
	assert.Equal(t, Fit(nil, ", ", 10), "")
}

func TestEachLongLineIsCutBetweenWords(t *testing.T) {
	assert.Equal(t, Clip("short\none two three four\nééééééé", 9), "short\none two ...\néééé ...")
}

func TestWarningsOfOneKindBecomeOne(t *testing.T) {
	ill := Kind{Says: " is ill", Heading: "workloads are ill", Cure: "Look at the pods."}
	warning := func(name string) string { return name + " is ill (0/1). Look at the pods." }
	assert.DeepEqual(t, Group([]string{"other", warning("a"), warning("a")}, ill), []string{"other", warning("a")})
	assert.DeepEqual(t, Group([]string{warning("a"), "other", warning("b")}, ill),
		[]string{"2 workloads are ill: a (0/1); b (0/1). Look at the pods.", "other"})

	var many []string
	for i := range 1000 {
		many = append(many, warning(fmt.Sprintf("Deployment shop/web-%d", i)))
	}
	grouped := Group(many, ill)
	assert.Assert(t, cmp.Len(grouped, 1))
	assert.Check(t, strings.HasPrefix(grouped[0], "1000 workloads are ill: Deployment shop/web-0 (0/1); "), grouped[0])
	assert.Check(t, cmp.Regexp(`; likewise Deployment shop/web-\d+, .*, and \d+ more\. Look at the pods\.$`, grouped[0]))
	assert.Check(t, len(grouped[0]) < 1000, grouped[0])
}

func TestWarningsThatDifferOnlyInTheirSubjectBecomeOne(t *testing.T) {
	apart := []string{
		"Secret a/b stays, because it is needed",
		"unless a task sees to it, this will fail: x is missing",
		"unless a task sees to it, this will fail: y is missing",
		"shop: A is set", "db: A is set",
	}
	assert.DeepEqual(t, GroupSubjects(apart), apart)
	assert.DeepEqual(t, GroupSubjects([]string{"ClusterRole system:a stays, because b owns it", "other", "Secret a/c stays, because b owns it"}),
		[]string{"ClusterRole system:a, Secret a/c: each stays, because b owns it", "other"})
}
