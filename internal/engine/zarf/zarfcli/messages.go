package zarfcli

// zarf has no hook for its steps but to log each before it takes it. A test holds these messages to zarf's source.
const (
	ComponentStep  = "deploying component"
	ActionStep     = "running command"
	WaitActionStep = "running wait action"

	skippedStep  = "skipping init package component since external registry information was provided"
	injectorStep = "creating Zarf injector resources"
	actionDone   = "action succeeded"
	// helmStep is followed by install, upgrade or rollback.
	helmStep = "performing Helm "
	// configNotice starts a warning.
	configNotice = "configuration file types other than"
)

// Parts of zarf's errors, which the same test holds.
const (
	// RemovalAdvice follows every failure of Helm, even when zarf has rolled back to a healthy release.
	RemovalAdvice = "if you need to remove the failed chart, use `zarf package remove`"
	ImagesFailure = "unable to push images"
	ReposFailure  = "unable to push the repos"
)

// steps maps zarf's messages to the steps that we report.
var steps = map[string]string{
	"waiting for cluster connection": "waiting for the cluster",
	injectorStep:                     "starting the injector",
	"copying files":                  "copying files",
	"pushing image":                  "pushing images",
	"pushing repository to server":   "pushing repositories",
	WaitActionStep:                   "waiting for a condition",
	"running health checks":          "running health checks",
	ActionStep:                       "running actions",
}
