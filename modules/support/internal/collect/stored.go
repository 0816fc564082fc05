package collect

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/definitionedit"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/learn"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// stored is what zarf and the modules keep in the Secrets of zarf's namespace.
type stored struct {
	packages  map[receipt.Subject]learn.Package
	documents []storedDocument
	// opened marks the data that was read as a document. All other data counts as secret throughout.
	opened map[string]bool
}

type storedDocument struct {
	folder, name, about string
	content             any
}

func storedKey(secret *corev1.Secret, key string) string {
	return secret.Namespace + "/" + secret.Name + "/" + key
}

// openers read each kind of document, which is known by how its Secret's name starts.
var openers = []struct {
	document.Place
	open func(c *collector, name string, text []byte) error
}{
	{document.Place{Prefix: state.ZarfStateSecretName, Key: state.ZarfStateDataKey}, (*collector).openState},
	{document.Place{Prefix: config.ZarfPackagePrefix, Key: versionskew.RecordKey}, (*collector).openRecord},
	{document.Receipts, (*collector).openReceipts},
	{document.History, (*collector).openHistory},
	{document.Stack, shownWhole("zarf/stacks", "A stack's members")},
	{document.StackHistory, shownWhole("zarf/stack-history", "A stack's last runs")},
	{document.Outputs, (*collector).learnFrom},
	{document.Backup, (*collector).learnFrom},
	{document.Images, ignored},
	{document.Mirrored, ignored},
	{document.RegistryPrune, ignored},
}

func (c *collector) readStored(ctx context.Context) {
	c.stored = stored{packages: map[receipt.Subject]learn.Package{}, opened: map[string]bool{}}
	hasState, withReceipts := false, map[receipt.Subject]bool{}
	err := c.list(ctx, core("secrets"), zarfNamespace, func(object *unstructured.Unstructured) {
		hasState = hasState || object.GetName() == state.ZarfStateSecretName
		if name, isReceipts := strings.CutPrefix(object.GetName(), document.Receipts.Prefix); isReceipts {
			withReceipts[subjectOf(name)] = true
		}
		if secret, err := typed[corev1.Secret](object.Object); err == nil {
			c.open(secret)
		}
	})
	if err != nil {
		c.cannotRead("zarf's state, its records and the histories", err)
	} else if !hasState {
		c.noteUnread("zarf's state could not be read: there is no Secret zarf/%s.", state.ZarfStateSecretName)
	}
	for subject, deployed := range c.stored.packages {
		if err == nil && !withReceipts[subject] {
			deployed.Receipts = &receipt.Set{}
			c.stored.packages[subject] = deployed
		}
		c.Learner.Definition(deployed)
	}
}

func subjectOf(name string) receipt.Subject {
	name, namespace, _ := strings.Cut(name, ".")
	return receipt.Subject{Package: name, Namespace: namespace}
}

func (c *collector) open(secret *corev1.Secret) {
	for _, kind := range openers {
		name, isOfKind := strings.CutPrefix(secret.Name, kind.Prefix)
		if !isOfKind || (kind.Key == state.ZarfStateDataKey && name != "") {
			continue
		}
		text, err := versionskew.Payload(secret, kind.Key)
		if err == nil && strings.HasSuffix(kind.Key, ".gz") {
			text, err = versionskew.Inflate(text)
		}
		if err == nil {
			err = kind.open(c, name, text)
		}
		if err != nil {
			c.cannotOpen("The Secret zarf/"+secret.Name, err)
		}
		c.stored.opened[storedKey(secret, kind.Key)] = err == nil
	}
}

// cannotOpen gives the cause only if a request has failed, since a parser's error quotes what it read.
func (c *collector) cannotOpen(what string, err error) {
	_, isRefusal := errors.AsType[*apierrors.StatusError](err)
	_, isRequest := errors.AsType[*url.Error](err)
	if isRefusal || isRequest || errors.Is(err, context.DeadlineExceeded) {
		c.cannotRead(what, err)
		return
	}
	c.noteUnread("%s could not be read: it is damaged, or in a form that only a newer version reads.", what)
}

func (c *collector) show(folder, name, about string, content any) {
	c.stored.documents = append(c.stored.documents, storedDocument{folder, name, about, content})
}

// learnFrom is for a document that holds secrets under telling names, and is not shown.
func (c *collector) learnFrom(_ string, text []byte) error {
	tree, err := params.Object(text)
	if err == nil {
		c.Learner.Stored(tree)
	}
	return err
}

// openState names each field that it shows, so that one which a newer zarf adds stays out.
func (c *collector) openState(name string, text []byte) error {
	var s state.State
	if err := errors.Join(json.Unmarshal(text, &s), c.learnFrom(name, text)); err != nil {
		return err
	}
	registry := s.RegistryInfo
	c.show("zarf", "state", "zarf's state, without its logins and certificates", map[string]any{
		"distro": s.Distro, "storageClass": s.StorageClass, "ipFamily": s.IPFamily, "zarfAppliance": s.ZarfAppliance,
		"agentMutationPolicy": s.AgentMutationPolicy, "agentTLSUserProvided": s.AgentTLSUserProvided,
		"registryInfo": map[string]any{
			"address": registry.Address, "port": registry.Port, "registryMode": registry.RegistryMode,
			"mtlsStrategy": registry.MTLSStrategy,
		},
		"gitServer":      map[string]any{"address": s.GitServer.Address},
		"artifactServer": map[string]any{"address": s.ArtifactServer.Address},
	})
	return nil
}

func (c *collector) openRecord(name string, text []byte) error {
	deployed := &state.DeployedPackage{}
	var newer struct{ DeployConfig map[string]any }
	if err := errors.Join(json.Unmarshal(text, deployed), json.Unmarshal(text, &newer)); err != nil {
		return err
	}
	definitionedit.Restore(&deployed.Data)
	c.Learner.DeployConfig(newer.DeployConfig, deployed)
	subject := receipt.Subject{Package: deployed.Name, Namespace: deployed.NamespaceOverride}
	c.stored.packages[subject] = learn.Package{Record: deployed, Receipts: c.stored.packages[subject].Receipts}
	c.show("zarf/records", name, "zarf's record of a package", deployed)
	return nil
}

// openReceipts leaves out the hashes of the inputs, from which a weak password could be guessed.
func (c *collector) openReceipts(name string, text []byte) error {
	set := &receipt.Set{}
	if err := parseOurs(text, set); err != nil {
		return err
	}
	subject := subjectOf(name)
	c.stored.packages[subject] = learn.Package{Record: c.stored.packages[subject].Record, Receipts: set}
	components := map[string]any{}
	for key, have := range set.Receipts {
		if have != nil {
			components[key] = map[string]any{"void": have.Void, "version": have.Version, "identity": have.Identity}
		}
	}
	c.show("zarf/receipts", name, "Which components finished, and what a run has under way",
		map[string]any{"receipts": components, "underway": set.Underway})
	return nil
}

// openHistory leaves out the points, which hold records and receipts.
func (c *collector) openHistory(name string, text []byte) error {
	var past struct{ Entries []history.Deploy }
	if err := parseOurs(text, &past); err != nil {
		return err
	}
	c.show("zarf/history", name, "A package's last deploys, newest first", map[string]any{"deploys": past.Entries})
	return nil
}

func shownWhole(folder, about string) func(*collector, string, []byte) error {
	return func(c *collector, name string, text []byte) error {
		var content map[string]any
		if err := parseOurs(text, &content); err != nil {
			return err
		}
		c.show(folder, name, about, content)
		return nil
	}
}

func ignored(*collector, string, []byte) error { return nil }

// parseOurs refuses a later format, in which any field might hold a secret.
func parseOurs(text []byte, into any) error {
	var head struct{ Format int }
	if err := json.Unmarshal(text, &head); err != nil {
		return err
	}
	if head.Format != 1 {
		return errors.New("its format is not known")
	}
	return json.Unmarshal(text, into)
}

func releasesOf(deployed *state.DeployedPackage) (names []kube.ReleaseName) {
	for i := 0; deployed != nil && i < len(deployed.DeployedComponents); i++ {
		for _, chart := range deployed.DeployedComponents[i].InstalledCharts {
			names = append(names, kube.RecordedName(chart))
		}
	}
	return names
}

func (s stored) namespaces() (namespaces []string) {
	for _, deployed := range s.packages {
		for _, release := range releasesOf(deployed.Record) {
			if release.Namespace != "" {
				namespaces = append(namespaces, release.Namespace)
			}
		}
	}
	return namespaces
}
