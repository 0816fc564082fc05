package render

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/engine"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// probe runs a chart's templates alone, to learn what they ask of the cluster. Its runs agree on all that is random.
type probe struct {
	helmRun
	engine engine.Engine
	// lookups describes the objects that the templates looked up, and notFound those that are not there.
	lookups, notFound []string
}

// unrepeatable names the template functions that give another result each time.
var unrepeatable = strings.Fields(`
	ago bcrypt encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey
	genSignedCert genSignedCertWithKey htpasswd now randAlpha randAlphaNum randAscii randBytes randInt
	randNumeric shuffle uuidv4`)

func newProbe(run helmRun, client *kube.Client) *probe {
	p := &probe{helmRun: run, engine: engine.Engine{CustomTemplateFuncs: template.FuncMap{}}}
	functions := sprig.TxtFuncMap()
	for _, name := range unrepeatable {
		p.engine.CustomTemplateFuncs[name] = memoized(functions[name])
	}
	if client == nil {
		return p
	}
	lookup := engine.NewLookupFunction(client.Config)
	p.engine.CustomTemplateFuncs["lookup"] = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		found, err := lookup(apiVersion, kind, namespace, name)
		what := kube.Lookup{Kind: kind, Namespace: namespace, Name: name}.String()
		p.lookups = append(p.lookups, what)
		items, isList := found["items"].([]any)
		if apierrors.IsNotFound(err) || (err == nil && (len(found) == 0 || (isList && len(items) == 0))) {
			p.notFound = append(p.notFound, what)
		}
		return found, err
	}
	return p
}

func memoized(function any) any {
	original, results := reflect.ValueOf(function), map[string][]reflect.Value{}
	return reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
		key := argumentsOf(args)
		if results[key] == nil {
			results[key] = original.Call(args)
		}
		return results[key]
	}).Interface()
}

func argumentsOf(args []reflect.Value) (text string) {
	for _, arg := range args {
		text += fmt.Sprintf("%v\x00", arg.Interface())
	}
	return text
}

// render returns the text of each template, and what was asked up to the end or the failure.
// The cluster gives its own answers, except those that are assumed.
func (p *probe) render(assumed kube.Capabilities) (map[string]string, kube.Capabilities, error) {
	capabilities, err := assuming(p.capabilities, assumed)
	asked := &questions{capabilities: capabilities, answers: kube.Capabilities{APIs: map[string]bool{}}}
	if err != nil {
		return nil, asked.answers, err
	}
	top, err := util.ToRenderValuesWithSchemaValidation(p.chart, p.values, p.options, capabilities, true)
	if err != nil {
		return nil, asked.answers, err
	}
	top["Capabilities"] = asked.watched()
	files, err := p.engine.Render(p.chart, top)
	maps.DeleteFunc(files, func(name, text string) bool {
		return strings.HasSuffix(name, "NOTES.txt") || strings.TrimSpace(text) == ""
	})
	return files, asked.result(), err
}

func assuming(actual *common.Capabilities, assumed kube.Capabilities) (*common.Capabilities, error) {
	capabilities := actual.Copy()
	if assumed.KubeVersion != "" && assumed.KubeVersion != actual.KubeVersion.Version {
		version, err := common.ParseKubeVersion(assumed.KubeVersion)
		if err != nil {
			return nil, err
		}
		capabilities.KubeVersion = *version
	}
	apis := slices.DeleteFunc(slices.Clone(actual.APIVersions), func(api string) bool {
		_, isAssumed := assumed.APIs[api]
		return isAssumed || assumed.AllAPIs
	})
	for api, served := range assumed.APIs {
		if served {
			apis = append(apis, api)
		}
	}
	slices.Sort(apis)
	capabilities.APIVersions = apis
	return capabilities, nil
}
