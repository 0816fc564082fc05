package checkup

import (
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/config"
)

// pullSecrets has one finding for all the namespaces in which one Secret has one fault.
func (j *judge) pullSecrets() {
	for _, isMissing := range []bool{true, false} {
		namespaces, isInUse := map[string][]string{}, map[string]bool{}
		for _, secret := range j.PullSecrets {
			if secret.Missing == isMissing {
				namespaces[secret.Name] = append(namespaces[secret.Name], secret.Namespace)
				isInUse[secret.Name] = isInUse[secret.Name] || secret.InUse
			}
		}
		for _, name := range slices.Sorted(maps.Keys(namespaces)) {
			j.pullSecret(name, isMissing, criticalIf(isInUse[name]), list(namespaces[name]))
		}
	}
}

func (j *judge) pullSecret(name string, isMissing bool, severity Severity, namespaces string) {
	service, effect := "registry", "pulls from the registry are refused"
	if name == config.ZarfGitServerSecretName {
		service, effect = "git", "fetches from the git server are refused"
	}
	if isMissing {
		j.find(PullSecretMissing, severity,
			"Run the task of the package that deploys to each, which for zarf is zarf_init. "+
				"Into a namespace that no package made, copy the Secret from the namespace zarf.",
			"The pull Secret %s is missing, so %s, in these namespaces: %s.", name, effect, namespaces)
		return
	}
	j.find(PullSecretStale, severity, "Run zarf_update_creds with service: "+service+", which rewrites them.",
		"The pull Secret %s does not hold the current credentials, so %s, in these namespaces: %s.",
		name, effect, namespaces)
}
