// Package versions is the one evaluator of version ranges, for Kubernetes, engines, controllers and packages alike.
package versions

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Range is a semver range as its author wrote it. The empty range allows anything, even an unreadable version.
type Range string

var (
	// A label cannot hold +, so Helm charts write _ for it.
	versionPattern = regexp.MustCompile(`^[vV]?(\d+(?:\.\d+){0,2})(?:-([0-9A-Za-z.-]+))?(?:[+_].*)?$`)
	// Other suffixes name a distribution or a flavor of a finished release.
	prereleasePattern = regexp.MustCompile(`(?i)^(0$|(alpha|beta|rc|pre|preview|dev|snapshot|nightly)($|[^a-z]))`)
	suffixedPattern   = regexp.MustCompile(`(\d+(?:\.\d+){1,2})-([0-9A-Za-z.-]+)`)
)

// Validate says why the range cannot be evaluated, if it cannot.
func (r Range) Validate() error {
	_, err := r.constraints()
	return err
}

func (r Range) constraints() (*semver.Constraints, error) {
	constraints, err := semver.NewConstraint(strings.ReplaceAll(string(r), "==", "="))
	if err != nil {
		return nil,
			fmt.Errorf(
				`%q is not a version range; write one such as ">=1.30", ">=1.2.0 <2.0.0", "~1.2" or "1.x || 2.x"`,
				string(r))
	}
	constraints.IncludePrerelease = true
	return constraints, nil
}

// Check returns nil if the version is in the range. Its error completes a sentence that begins with the thing's name.
func (r Range) Check(version string) error {
	if r == "" {
		return nil
	}
	constraints, err := r.constraints()
	if err != nil {
		return fmt.Errorf("cannot be judged: %w", err)
	}
	if version == "" {
		return fmt.Errorf("has no version, and %s is required", r)
	}
	release, suffix, err := split(version)
	if err != nil {
		return fmt.Errorf("has the version %q, which cannot be read, and %s is required", version, r)
	}
	compared := *release
	if prereleasePattern.MatchString(suffix) || r.namesFlavorOf(release) {
		if compared, err = release.SetPrerelease(suffix); err != nil {
			return fmt.Errorf("has the version %q, whose suffix cannot be read, and %s is required", version, r)
		}
	}
	if !constraints.Check(&compared) {
		return fmt.Errorf("is %s, and %s is required", version, r)
	}
	return nil
}

// namesFlavorOf reports whether the range tells builds of this release apart, as ">=1.2.3-acme.2" does.
func (r Range) namesFlavorOf(release *semver.Version) bool {
	return slices.ContainsFunc(suffixedPattern.FindAllStringSubmatch(string(r), -1), func(match []string) bool {
		named, err := semver.NewVersion(match[1])
		return err == nil && named.Equal(release) && !prereleasePattern.MatchString(match[2])
	})
}

// Release returns a version's three numbers, or "" if it cannot be read.
func Release(version string) string {
	release, _, err := split(version)
	if err != nil {
		return ""
	}
	return release.String()
}

func split(version string) (release *semver.Version, suffix string, err error) {
	match := versionPattern.FindStringSubmatch(strings.TrimSpace(version))
	// A lone number with a suffix is a date or a build, such as 2024-01-15.
	if match == nil || (match[2] != "" && !strings.Contains(match[1], ".")) {
		return nil, "", errors.New("not a version")
	}
	release, err = semver.NewVersion(match[1])
	return release, match[2], err
}
