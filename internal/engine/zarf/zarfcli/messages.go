package zarfcli

import (
	"encoding/json"
	"slices"
)

// zarf has no hook for its steps but to log each before it takes it. A test holds these messages to zarf's source.
const (
	ComponentStep  = "deploying component"
	ActionStep     = "running command"
	WaitActionStep = "running wait action"

	skippedStep    = "skipping init package component since external registry information was provided"
	injectorStep   = "creating Zarf injector resources"
	connectingStep = "waiting for cluster connection"
	// limitedTry comes before each try of an action that has maxTotalSeconds.
	limitedTry = "waiting for action"
	actionDone = "action succeeded"
	// helmStep is followed by install, upgrade or rollback.
	helmStep = "performing Helm "
	// configNotice starts a warning.
	configNotice = "configuration file types other than"
)

// These are logged at the debug level, and are all that zarf says of some waits.
const (
	podSearch        = "found pods matching the target"
	waitActionDone   = "wait action succeeded"
	injectorStopping = "deleting injector resources"
	injectorStopped  = "done deleting injector resources"
)

func marksAWait(message string) bool {
	return slices.Contains([]string{podSearch, waitActionDone, injectorStopping, injectorStopped}, message)
}

// IsDetail reports whether a record is one of the debug level that only a log would want.
func IsDetail(logged []byte) bool {
	var entry struct{ Level, Msg string }
	return json.Unmarshal(logged, &entry) == nil && entry.Level == "DEBUG" && !marksAWait(entry.Msg)
}

// Parts of zarf's errors, which the same test holds.
const (
	// RemovalAdvice follows every failure of Helm, even when zarf has rolled back to a healthy release.
	RemovalAdvice = "if you need to remove the failed chart, use `zarf package remove`"
	ImagesFailure = "unable to push images"
	ReposFailure  = "unable to push the repos"
)

// steps maps zarf's messages to the steps that we report.
var steps = map[string]string{
	connectingStep:                 "waiting for the cluster",
	injectorStep:                   "starting the injector",
	"copying files":                "copying files",
	"pushing image":                "pushing images",
	"pushing repository to server": "pushing repositories",
	WaitActionStep:                 "waiting for a condition",
	"running health checks":        "running health checks",
	ActionStep:                     "running actions",
}
