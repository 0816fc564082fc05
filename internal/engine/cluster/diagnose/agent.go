package diagnose

import "regexp"

// The API server's words for a call to one of zarf's webhooks.
var (
	failedCall = regexp.MustCompile(`failed calling webhook \\?"agent-[a-z-]+\.zarf\.dev`)
	denial     = regexp.MustCompile(`admission webhook \\?"agent-[a-z-]+\.zarf\.dev\\?" denied`)
)

const silentAgentCure = "zarf's agent does not answer. Run zarf_init to repair it; zarf_health_info says what is wrong."

// AgentIsSilent reports whether a message says that the API server could not call zarf's agent.
func AgentIsSilent(message string) bool { return failedCall.MatchString(message) }

// AgentDenies reports whether a message is the agent's own refusal.
func AgentDenies(message string) bool { return denial.MatchString(message) }

// cureOfRefusal never advises removing zarf's webhook, without which no pod finds its image.
func cureOfRefusal(message string) string {
	switch {
	case AgentIsSilent(message):
		return silentAgentCure
	case AgentDenies(message):
		return "zarf's agent cannot rewrite them. Correct the image that it names, if it names one, " +
			"and otherwise run zarf_health_info."
	}
	return "Remove what refuses them, or change the package."
}
