package module

// Signal says how far a result's `changed` rests on observation.
type Signal string

// The values of changedSignal.
const (
	SignalComplete Signal = "complete"
	SignalPartial  Signal = "partial"
	SignalUnknown  Signal = "unknown"
)

// Report holds the result keys that every acting module returns under "zarf".
// The runtime fills in the versions, the directory and the status file.
type Report struct {
	Module            string   `json:"module" result:"verbatim" doc:"The module's name."`
	Version           string   `json:"version" result:"verbatim" doc:"The version of zarf that the module is built on."`
	ModuleVersion     string   `json:"moduleVersion" result:"verbatim" doc:"The module's own version."`
	Command           string   `json:"command" doc:"The command that an operator would type for the same effect, with secrets masked."`
	Reasons           []Reason `json:"reasons" doc:"Why the task changed, or would change, something. Empty when it is ok."`
	ComponentsRan     []string `json:"componentsRan" result:"verbatim" doc:"The components that zarf ran. Empty in check mode."`
	ChangedSignal     Signal   `json:"changedSignal" result:"verbatim" doc:"complete when all effects were observed; partial or unknown when opaque work, such as a package's actions, is involved."`
	ChangedUndeclared []string `json:"changedUndeclared" result:"verbatim" doc:"The components whose actions or data injections have effects that cannot be observed."`
	Directory         string   `json:"directory" result:"verbatim" doc:"The working directory."`
	StatusFile        string   `json:"statusFile" result:"verbatim" doc:"The progress file, if any."`
}

// Reason is one cause of a change.
type Reason struct {
	Component string `json:"component" result:"verbatim" doc:"The component concerned, or empty for the whole task."`
	Reason    string `json:"reason" result:"verbatim" doc:"A fixed word for the kind of cause."`
	Detail    string `json:"detail" doc:"The cause, naming the thing concerned."`
}

// Diff is one entry of Ansible's --diff output: a before and after, or ready-made text in Prepared.
type Diff struct {
	BeforeHeader string `json:"before_header,omitempty"`
	AfterHeader  string `json:"after_header,omitempty"`
	Before       string `json:"before"`
	After        string `json:"after"`
	Prepared     string `json:"prepared,omitempty"`
	// Position is that of the package concerned, in a stack.
	Position int `json:"position,omitempty"`
}

type reporter interface{ report() *Report }

func (r *Report) report() *Report { return r }
