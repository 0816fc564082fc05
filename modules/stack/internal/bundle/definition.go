// Package bundle turns a uds-bundle.yaml and a uds-config.yaml into the parameters of each package's task.
// It touches no file, process or cluster.
package bundle

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
)

// Definition is a uds-bundle.yaml. Keys that a deploy has no use for are ignored.
type Definition struct {
	Kind     string
	Metadata struct{ Name, Version string }
	Packages []*Entry

	// sensitive names the variables that any override calls so.
	// That holds for every package, as a shared one reaches them all.
	sensitive map[string]bool
}

// Entry is one package of a bundle. The names of its variables are in upper case.
type Entry struct {
	Name, Namespace, Ref, Timeout string
	OptionalComponents            []string `yaml:"optionalComponents"`
	PublicKey                     string   `yaml:"publicKey"`
	Keyless                       keyless  `yaml:"keylessVerification"`
	Exports                       []struct{ Name string }
	Imports                       []struct{ Name, Package string }
	// Overrides are by component and then by chart.
	Overrides map[string]map[string]chartOverride

	bundle  *Definition
	earlier []*Entry
}

type keyless struct {
	Identity            string `yaml:"certificateIdentity"`
	IdentityRegexp      string `yaml:"certificateIdentityRegexp"`
	Issuer              string `yaml:"certificateOIDCIssuer"`
	IssuerRegexp        string `yaml:"certificateOIDCIssuerRegexp"`
	TrustedRoot         string `yaml:"trustedRoot"`
	InsecureIgnoreTlog  *bool  `yaml:"insecureIgnoreTlog"`
	UseSignedTimestamps *bool  `yaml:"useSignedTimestamps"`
}

// chartOverride has no valuesFiles, since they were folded into Values when the bundle was built.
type chartOverride struct {
	Namespace string
	Values    []struct {
		Path  string
		Value anyValue
	}
	Variables []chartVariable
}

type chartVariable struct {
	Name, Path, Type string
	Default          anyValue
	Sensitive        bool
}

func (v chartVariable) isFile() bool { return v.Type == "file" }

// anyValue is YAML of any shape, with the types that JSON has.
type anyValue struct{ plain any }

// UnmarshalYAML implements yaml.Unmarshaler.
func (v *anyValue) UnmarshalYAML(node *yaml.Node) (err error) {
	v.plain, err = plainOf(node)
	return err
}

var refDigest = regexp.MustCompile(`@(sha256:[0-9a-f]{64})$`)

// Parse reads the uds-bundle.yaml of a built bundle, and reports all that is wrong with its packages at once.
func Parse(raw []byte) (*Definition, error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	root, err := textfile.Document(text)
	d := &Definition{sensitive: map[string]bool{}}
	if err == nil && root != nil {
		err = root.Decode(d)
	}
	switch {
	case err != nil:
		return nil, err
	case d.Kind != "UDSBundle" && d.Kind != "":
		return nil, fmt.Errorf("its kind is %q, and only the classic UDSBundle is supported", d.Kind)
	case d.Metadata.Name == "" || d.Metadata.Version == "":
		return nil, errors.New("its metadata lacks a name or a version")
	case len(d.Packages) == 0 || slices.Contains(d.Packages, nil):
		return nil, errors.New("it lists no packages, or an empty one")
	}
	var problems []error
	for i, entry := range d.Packages {
		entry.bundle, entry.earlier = d, d.Packages[:i]
		entry.noteVariables()
		entry.noteSecretExports()
		for _, problem := range slices.Concat(entry.check(), entry.checkOverrides()) {
			problems = append(problems, fmt.Errorf("package %d (%s): %w", i+1, entry.Name, problem))
		}
	}
	return d, errors.Join(problems...)
}

func (e *Entry) noteVariables() {
	for i := range e.Exports {
		e.Exports[i].Name = strings.ToUpper(e.Exports[i].Name)
	}
	for i := range e.Imports {
		e.Imports[i].Name = strings.ToUpper(e.Imports[i].Name)
	}
	for _, chart := range e.charts() {
		for i, declared := range chart.Variables {
			name := strings.ToUpper(declared.Name)
			chart.Variables[i].Name = name
			if declared.Sensitive && !declared.isFile() { // A file's path is no secret.
				e.bundle.sensitive[name] = true
			}
		}
	}
}

func (e *Entry) check() (problems []error) {
	if !state.DeployedPackageNameRegex(e.Name) {
		problems = append(problems, errors.New("its name must be of lower-case letters, digits and dashes"))
	}
	if !refDigest.MatchString(e.Ref) {
		problems = append(problems,
			fmt.Errorf("its ref %q does not end in @sha256: and a digest, which `uds create` adds", e.Ref))
	}
	if timeout, err := time.ParseDuration(e.Timeout); e.Timeout != "" && (err != nil || timeout <= 0) {
		problems = append(problems, fmt.Errorf("its timeout %q is not a positive duration, such as 15m", e.Timeout))
	}
	for _, wanted := range e.Imports {
		isExporter := func(other *Entry) bool {
			return other.Name == wanted.Package && slices.Contains(other.Exported(), wanted.Name)
		}
		if !slices.ContainsFunc(e.earlier, isExporter) {
			problems = append(problems, fmt.Errorf("it imports %s from %q, "+
				"and no package of that name before it exports that", wanted.Name, wanted.Package))
		}
	}
	return problems
}

func (e *Entry) checkOverrides() (problems []error) {
	for _, chart := range e.charts() {
		add := func(err error) {
			if err != nil {
				problems = append(problems, fmt.Errorf("overrides of %s: %w", chart, err))
			}
		}
		if chart.Namespace != "" && len(validation.IsDNS1123Label(chart.Namespace)) > 0 {
			add(fmt.Errorf("%q is not a namespace's name", chart.Namespace))
		}
		for _, value := range chart.Values {
			_, err := dotted(value.Path)
			add(err)
		}
		for _, variable := range chart.Variables {
			_, err := dotted(variable.Path)
			add(err)
			if !slices.Contains([]string{"", "raw", "file"}, variable.Type) {
				add(fmt.Errorf("the variable %s has the type %q, which is neither raw nor file",
					variable.Name, variable.Type))
			}
		}
	}
	return problems
}

type namedChart struct {
	component, name string
	chartOverride
}

func (c namedChart) String() string { return c.component + "." + c.name }

func (e *Entry) charts() (charts []namedChart) {
	for _, component := range slices.Sorted(maps.Keys(e.Overrides)) {
		for _, name := range slices.Sorted(maps.Keys(e.Overrides[component])) {
			charts = append(charts, namedChart{component, name, e.Overrides[component][name]})
		}
	}
	return charts
}

// Exported names the variables that it gives to every later package.
func (e *Entry) Exported() (names []string) {
	for _, export := range e.Exports {
		names = append(names, export.Name)
	}
	return names
}

// Source opens its package from the bundle.
func (e *Entry) Source(from *source.Bundle) *source.Bundled {
	namespaces := map[string]map[string]string{}
	for _, chart := range e.charts() {
		if chart.Namespace == "" {
			continue
		}
		if namespaces[chart.component] == nil {
			namespaces[chart.component] = map[string]string{}
		}
		namespaces[chart.component][chart.name] = chart.Namespace
	}
	return &source.Bundled{
		Bundle: from, Digest: refDigest.FindStringSubmatch(e.Ref)[1],
		Alterations: source.Alterations{
			Name: e.Name, ChartNamespaces: namespaces,
			Annotations: map[string]string{
				source.BundleNameAnnotation:    e.bundle.Metadata.Name,
				source.BundleVersionAnnotation: e.bundle.Metadata.Version,
			},
		},
		SecretValues: e.secretValues(),
		Signer: source.Signer{
			PublicKey: e.PublicKey, TrustedRoot: e.Keyless.TrustedRoot,
			CertificateIdentity: e.Keyless.Identity, CertificateIdentityRegexp: e.Keyless.IdentityRegexp,
			CertificateOIDCIssuer: e.Keyless.Issuer, CertificateOIDCIssuerRegexp: e.Keyless.IssuerRegexp,
			InsecureIgnoreTlog: e.Keyless.InsecureIgnoreTlog, UseSignedTimestamps: e.Keyless.UseSignedTimestamps,
		},
	}
}
