package sbom

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/anchore/packageurl-go"
	syftpkg "github.com/anchore/syft/syft/pkg"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

const example = "pkg:maven/org.apache.logging.log4j/log4j-core < 2.17"

// Query asks for some versions of a library.
type Query struct {
	// Text is the query in one line, which parses to the same.
	Text     string
	purl     packageurl.PackageURL
	versions versionRange
}

// Hit is a library that is asked for, or may be.
type Hit struct {
	Query string
	Library
	// Doubt says why it cannot be told whether the library is the one. It is empty for a sure match.
	Doubt string
}

// ParseQuery takes a package URL and a range of versions. The range may instead follow the URL, or be its version.
func ParseQuery(text, versions string) (Query, error) {
	address, inline := splitQuery(text)
	if inline != "" && versions != "" {
		return Query{}, fmt.Errorf("%q has versions of its own; give them there or in version, and not in both", text)
	}
	purl, err := parsePURL(address)
	if err != nil {
		return Query{}, fmt.Errorf("%q cannot be searched for: %w", text, err)
	}
	versions = strings.TrimSpace(cmp.Or(inline, versions))
	if purl.Version != "" && versions != "" {
		return Query{}, fmt.Errorf("%q has one version and a range too; leave out its @%s", text, purl.Version)
	}
	query := Query{Text: strings.TrimSpace(address + " " + versions), purl: purl}
	query.versions, err = parseRange(cmp.Or(purl.Version, versions), purl.Type)
	return query, err
}

var inlineRange = regexp.MustCompile(`(?s)^(.*?)(?:@?\s+|@?([<>])|@(=))(.*)$`)

func splitQuery(text string) (address, versions string) {
	text = strings.TrimSpace(text)
	parts := inlineRange.FindStringSubmatch(text)
	if parts == nil {
		return text, ""
	}
	return parts[1], parts[2] + parts[3] + parts[4]
}

// parsePURL refuses what would match nothing, and so have every image taken for clean.
func parsePURL(address string) (packageurl.PackageURL, error) {
	// People write an npm scope with its @, which a URL escapes.
	purl, err := packageurl.FromString(strings.Replace(address, "/@", "/%40", 1))
	if err != nil {
		return purl, fmt.Errorf("it is no package URL (%w); write it as %s", err, example)
	}
	types := []string{packageurl.TypeGeneric}
	for _, kind := range syftpkg.AllPkgs {
		first, _, _ := strings.Cut(kind.PackageURLType(), "/")
		types = append(types, first)
	}
	// Syft writes these without naming them as a type's.
	types = append(types, packageurl.TypeNuget, packageurl.TypeCran, "pear", "conda")
	_, badPattern := path.Match(fullName(purl), "")
	switch {
	case purl.Type == packageurl.TypeOCI, purl.Type == packageurl.TypeDocker:
		return purl, errors.New("an image is found by its name, such as nginx:1.*, and not by a package URL")
	case !slices.Contains(types, purl.Type):
		types = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(types))), func(t string) bool {
			return t == ""
		})
		return purl, fmt.Errorf("no SBOM has the type %s; %s", purl.Type, cmp.Or(
			params.DidYouMean(purl.Type, types), "the types are "+strings.Join(types, ", ")))
	case purl.Qualifiers.Map()["vers"] != "":
		return purl, errors.New("put the range after the name in place of vers, as in " + example)
	case badPattern != nil, strings.ContainsAny(fullName(purl), ":=,^!|"):
		return purl, errors.New("its name has a character that no library's has; write it as " + example)
	}
	return purl, nil
}

func fullName(purl packageurl.PackageURL) string { return path.Join(purl.Namespace, purl.Name) }

// Match compares the fields of the package URLs, and not their qualifiers.
func (q Query) Match(library Library) (Hit, bool) {
	hit := Hit{Query: q.Text, Library: library}
	version, isNamed := q.versionOf(library)
	if !isNamed {
		return hit, false
	}
	isMeant, doubt := q.isOfNamespace(library.parsed)
	if !isMeant {
		return hit, false
	}
	isWithin, err := q.versions.has(version)
	if err != nil {
		doubt = fmt.Sprintf("its version %q cannot be compared", version)
	}
	hit.Doubt = doubt
	return hit, isWithin || err != nil
}

// distributionTypes have a distribution for their namespace, and build several packages from one source.
var distributionTypes = []string{packageurl.TypeDebian, packageurl.TypeRPM, packageurl.TypeApk, packageurl.TypeAlpm}

var sourceRPM = regexp.MustCompile(`^(.+)-([^-]+-[^-]+)\.(?:no)?src\.rpm$`)

// versionOf returns the version of a library that has the query's name, or was built from a source of that name.
func (q Query) versionOf(library Library) (version string, isNamed bool) {
	have := library.parsed
	version = cmp.Or(library.Version, have.Version)
	switch {
	case have.Type == "":
		return version, q.fits(q.purl.Name, path.Base(library.Name))
	case have.Type != q.purl.Type:
		return "", false
	case have.Type == packageurl.TypeGolang:
		return version, q.isModule(have)
	case q.fits(q.purl.Name, have.Name):
		return version, true
	}
	upstream := have.Qualifiers.Map()[syftpkg.PURLQualifierUpstream]
	name, upstreamVersion, _ := strings.Cut(upstream, "@")
	if parts := sourceRPM.FindStringSubmatch(upstream); parts != nil {
		name, upstreamVersion = parts[1], parts[2]
	}
	return cmp.Or(upstreamVersion, version), name != "" && q.fits(q.purl.Name, name)
}

var (
	majorVersion    = regexp.MustCompile(`/v\d+$`)
	startsWithMajor = regexp.MustCompile(`^v\d+($|/)`)
)

// isModule takes a Go module for the same under any major version, and wherever a URL starts its subpath.
// An SBOM lists modules, and an advisory may name a package in one. A name with no folder is that of any module's last.
func (q Query) isModule(have packageurl.PackageURL) bool {
	whole := path.Join(fullName(have), have.Subpath)
	unversioned := majorVersion.ReplaceAllString(whole, "")
	asked := path.Join(fullName(q.purl), q.purl.Subpath)
	inside, isInside := strings.CutPrefix(strings.ToLower(asked), strings.ToLower(unversioned)+"/")
	if isInside && startsWithMajor.MatchString(inside) {
		isInside = whole != unversioned && strings.HasPrefix(inside, path.Base(whole)+"/")
	}
	if isInside || (q.purl.Namespace == "" && q.fits(q.purl.Name, path.Base(unversioned))) {
		return true
	}
	return slices.ContainsFunc([]string{whole, unversioned}, func(name string) bool {
		return q.fits(fullName(q.purl), name) || q.fits(asked, name)
	})
}

func (q Query) isOfNamespace(have packageurl.PackageURL) (isMeant bool, doubt string) {
	wanted, isMaven := q.purl.Namespace, q.purl.Type == packageurl.TypeMaven
	isOptional := isMaven || slices.Contains(distributionTypes, q.purl.Type)
	switch {
	case have.Type == "":
		return true, "its SBOM gives it no package URL"
	case have.Type == packageurl.TypeGolang, q.fits(wanted, have.Namespace), wanted == "" && isOptional:
		return true, ""
	case isOptional && have.Namespace == "":
		return true, "its SBOM does not say who publishes it"
	case isMaven && (have.Namespace == have.Name ||
		strings.HasPrefix(have.Namespace, wanted+".") || strings.HasPrefix(wanted, have.Namespace+".")):
		return true, "its group, " + have.Namespace + ", may be the SBOM's guess for a jar that names none"
	}
	return false, ""
}

var pythonSeparators = strings.NewReplacer("_", "-", ".", "-")

// fits ignores case, and lets a star cross slashes.
func (q Query) fits(pattern, name string) bool {
	plain := func(text string) string {
		if q.purl.Type == packageurl.TypePyPi {
			text = pythonSeparators.Replace(text)
		}
		return strings.ReplaceAll(strings.ToLower(text), "/", " ")
	}
	matched, _ := path.Match(plain(pattern), plain(name))
	return matched
}
