package sbom

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/anchore/grype/grype/version"
	"github.com/anchore/packageurl-go"
)

// versionRange has a version that is within all the bounds of one alternative. With none, it has every version.
//
// grype compares the versions. Its own ranges would take != for =, and 2.x for one version, and so match nothing.
type versionRange struct {
	format       version.Format
	alternatives [][]bound
}

type bound struct {
	operator version.Operator
	version  string
}

var (
	boundText = regexp.MustCompile(`^\s*(<=|>=|<|>|==?|below\s)?\s*([\w.+~:^-]+)\s*,?`)
	// numbered is what every scheme's versions have in common. Some comparers would order any word.
	numbered = regexp.MustCompile(`^(v|go)?\d`)
	wildcard = regexp.MustCompile(`(?i)\.x($|\.)|\.\.`)
	// fromTo is two versions with a dash, which most schemes would take for one.
	fromTo    = regexp.MustCompile(`^v?\d+(\.\d+)+-v?\d+(\.\d+)+$`)
	operators = map[string]version.Operator{
		"": version.EQ, "=": version.EQ, "==": version.EQ,
		"<": version.LT, "below": version.LT, "<=": version.LTE, ">": version.GT, ">=": version.GTE,
	}
)

func formatOf(purlType string) version.Format {
	switch purlType {
	case packageurl.TypeCargo:
		return version.SemanticFormat
	case packageurl.TypeAlpm:
		return version.PacmanFormat
	}
	return version.ParseFormat(purlType)
}

func parseRange(text, purlType string) (versionRange, error) {
	r := versionRange{format: formatOf(purlType)}
	if text == "" || text == "*" {
		return r, nil
	}
	for alternative := range strings.SplitSeq(text, "||") {
		bounds, err := r.parseBounds(alternative)
		if err != nil {
			return r, fmt.Errorf("%q is no range of %s versions, as %w; "+
				`write it as "< 2.17", as ">= 2.0, < 2.17" or as "< 1.9 || = 2.0.1"`, text, purlType, err)
		}
		r.alternatives = append(r.alternatives, bounds)
	}
	return r, nil
}

func (r versionRange) parseBounds(text string) (bounds []bound, _ error) {
	for rest := text; len(bounds) == 0 || strings.TrimSpace(rest) != ""; {
		parts := boundText.FindStringSubmatch(rest)
		if parts == nil || r.isSeveral(parts[2]) || r.check(parts[2]) != nil {
			return nil, fmt.Errorf("%q does not start with a version, or with <, <=, >, >= or = and a version",
				strings.TrimSpace(rest))
		}
		bounds = append(bounds, bound{operators[strings.TrimSpace(parts[1])], parts[2]})
		rest = rest[len(parts[0]):]
	}
	for _, low := range bounds {
		for _, high := range bounds {
			if r.excludeEachOther(low, high) {
				return nil, errors.New("no version is within all of its bounds")
			}
		}
	}
	return bounds, nil
}

// isSeveral is for the ways of writing a range that look like one version. A distribution's revision follows a dash.
func (r versionRange) isSeveral(text string) bool {
	return wildcard.MatchString(text) || (fromTo.MatchString(text) && !slices.Contains(distributionFormats, r.format))
}

func (r versionRange) excludeEachOther(low, high bound) bool {
	if slices.Contains([]version.Operator{version.LT, version.LTE}, low.operator) ||
		slices.Contains([]version.Operator{version.GT, version.GTE}, high.operator) {
		return false
	}
	order, err := version.New(low.version, r.format).Compare(version.New(high.version, r.format))
	return err == nil && (order > 0 || (order == 0 && (low.operator == version.GT || high.operator == version.LT)))
}

func (r versionRange) check(text string) error {
	if !numbered.MatchString(text) {
		return errors.New("it has no number")
	}
	return version.New(text, r.format).Validate()
}

func (r versionRange) has(text string) (bool, error) {
	if len(r.alternatives) == 0 {
		return true, nil
	}
	if err := r.check(text); err != nil {
		return false, err
	}
	for _, bounds := range r.alternatives {
		isWithin := true
		for _, b := range bounds {
			holds, err := r.satisfies(text, b)
			if err != nil {
				return false, err
			}
			isWithin = isWithin && holds
		}
		if isWithin {
			return true, nil
		}
	}
	return false, nil
}

func (r versionRange) satisfies(text string, b bound) (bool, error) {
	text = r.asPreciseAs(text, b.version)
	have, limit := version.New(text, r.format), version.New(b.version, r.format)
	if (b.operator == version.EQ || b.operator == version.LTE) && r.isBuildOf(text, b.version) {
		if isLater, err := have.Is(version.GT, limit); err != nil || isLater {
			return isLater, err
		}
	}
	return have.Is(b.operator, limit)
}

var qualifier = regexp.MustCompile(`^[.+-][A-Za-z]`)

// isBuildOf is for 31.1-jre, 9.4.51.v20230217 and 1.2.13.dfsg, which sort after the release that an advisory names.
func (r versionRange) isBuildOf(text, release string) bool {
	rest, isLonger := strings.CutPrefix(text, release)
	return isLonger && qualifier.MatchString(rest) &&
		(r.format == version.MavenFormat || slices.Contains(distributionFormats, r.format))
}

var (
	epoch    = regexp.MustCompile(`^\d+:`)
	revision = regexp.MustCompile(`-[^-]*$`)

	distributionFormats = []version.Format{
		version.DebFormat, version.RpmFormat, version.ApkFormat, version.PacmanFormat,
	}
)

// asPreciseAs drops a distribution's epoch and revision where the bound has none.
// An advisory says 9.2p1 of what Debian calls 1:9.2p1-2, which dpkg puts after it and after 9.8.
func (r versionRange) asPreciseAs(text, limit string) string {
	if !slices.Contains(distributionFormats, r.format) {
		return text
	}
	for _, part := range []*regexp.Regexp{epoch, revision} {
		if !part.MatchString(limit) {
			text = part.ReplaceAllString(text, "")
		}
	}
	return text
}
