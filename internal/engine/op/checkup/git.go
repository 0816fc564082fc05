package checkup

import "github.com/zarf-dev/zarf/src/pkg/cluster"

func (j *judge) git() {
	const (
		effect = "no repository can be fetched or pushed"
		deploy = "Run zarf_init with the component git-server."
	)
	git := j.Git
	switch {
	case git.External:
	case git.Service.Missing && git.isExpected():
		j.find(GitMissing, Critical, deploy,
			"zarf's git server has lost its Service zarf/%s, so %s.", cluster.ZarfGitServerName, effect)
	// Up to v0.75.0, zarf's state names a git server in every cluster, which is no fault until a package needs one.
	case git.Service.Missing && len(git.Users) > 0:
		j.find(GitMissing, Critical, deploy+" Then run the task of each of those packages.",
			"zarf's state names a git server that is not deployed, and these packages keep repositories there: %s.",
			list(git.Users))
	case git.replicas() == 0:
		j.find(GitDown, Critical, deploy, "zarf's git server is scaled to zero, so %s.", effect)
	case git.isExpected():
		j.pods(git.Server, role{
			name: "zarf's git server", effect: effect, cure: deploy, down: GitDown, degraded: GitDegraded,
		})
	}

	renewal, cure := "Run zarf_update_creds with service: git", "Read the log of its pod."
	if git.External {
		renewal += ", and give it a login that the server accepts"
		cure = "Check that it runs, and that this host and the cluster can reach it."
	}
	if git.Silence != "" {
		j.find(GitUnreachable, criticalIf(!git.External), cure,
			"The git server %s does not answer this host: %s", git.Address, sentence(git.Silence))
	}
	if git.PullRefused != "" {
		j.find(GitLoginRefused, Critical, renewal+".",
			"The git server refuses the pull login of %s, so the cluster cannot fetch repositories.", git.PullRefused)
	}
	if git.PushRefused != "" {
		j.find(GitLoginRefused, criticalIf(!git.External), renewal+".",
			"The git server refuses the push login of %s, so no package with repositories deploys.", git.PushRefused)
	}
}
