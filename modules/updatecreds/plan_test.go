package updatecreds

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
)

func reasonsOf(p plan) string {
	var words []string
	for _, reason := range p.Reasons {
		words = append(words, reason.Reason)
	}
	return strings.Join(words, " ")
}

// setUp puts the service in a cluster where nothing stands in an update's way.
func setUp(have facts) facts {
	have.initialised, have.configured, have.initPackage, have.adminPassword = true, true, "init", have.stored.PushPassword
	have.release, have.obstacles = &kube.Release{Status: kube.StatusDeployed}, &obstacles{}
	return have
}

func TestDecideObstacles(t *testing.T) {
	pending := func(f *facts) { f.release.Status = "pending-upgrade" }
	copyOf := func(password string) func(*facts) {
		return func(f *facts) {
			f.obstacles.foreignSecrets = []corev1.Secret{{Data: map[string][]byte{"login": []byte(password)}}}
		}
	}
	for name, test := range map[string]struct {
		edit                             func(*facts)
		asked                            request
		incomplete, inPlace, failPending bool
		warning, err                     string
	}{
		"nothing in the way":             {edit: func(*facts) {}, inPlace: true},
		"not yet looked for":             {edit: func(f *facts) { f.obstacles = nil }, incomplete: true, inPlace: true},
		"not initialised":                {edit: func(f *facts) { f.initialised = false }, err: "not initialised"},
		"not initialised, in check mode": {edit: func(f *facts) { f.initialised = false }, asked: request{checkMode: true}, warning: "unless an earlier task"},
		"not in the state":               {edit: func(f *facts) { f.configured = false }, err: "has no registry"},
		"not deployed":                   {edit: func(f *facts) { f.release = nil }, err: "is not deployed"},
		"not in the record":              {edit: func(f *facts) { f.initPackage = "" }, err: "lacks the component zarf-registry"},
		"git needs no record":            {edit: func(f *facts) { f.initPackage = "" }, asked: request{service: git}},
		"git refuses every password":     {edit: func(f *facts) { f.adminPassword = "" }, asked: request{service: git, checkMode: true}, err: "real password"},
		"pending":                        {edit: pending, err: "recover_pending: true"},
		"pending, recovered":             {edit: pending, asked: request{recoverPending: true}, failPending: true, warning: "marked failed"},
		"pending from our own update":    {edit: func(f *facts) { pending(f); f.unfinished = &intent{Login: f.stored} }, failPending: true, warning: "marked failed"},
		"a conflict":                     {edit: func(f *facts) { f.obstacles.conflicts = []drift.Conflict{{Owner: "kubectl"}} }, err: "force_conflicts"},
		"a copy of the old password":     {edit: copyOf("old-push"), inPlace: true, warning: "holds the old password"},
		"a copy of one that is kept":     {edit: copyOf("old-pull"), inPlace: true},
	} {
		t.Run(name, func(t *testing.T) {
			have := setUp(facts{stored: login{"own", "pusher", "old-push", "puller", "old-pull"}, internal: true, staysInternal: true})
			test.edit(&have)
			test.asked.service, test.asked.given.PushPassword = cmp.Or(test.asked.service, registry), "new-push"
			decided := decide(have, test.asked)
			if test.err != "" {
				assert.ErrorContains(t, decided.Refusal, test.err)
				return
			}
			assert.NilError(t, decided.Refusal)
			assert.Assert(t, decided.Changes() && len(decided.diffs) > 0)
			assert.Assert(t, !strings.Contains(decided.diffs[0].Before+decided.diffs[0].After, "-push"))
			assert.DeepEqual(t, []bool{decided.Incomplete, decided.upgradesInPlace, decided.failPending}, []bool{test.incomplete, test.inPlace, test.failPending})
			warnings := strings.Join(decided.Warnings, "\n")
			assert.Assert(t, strings.Contains(warnings, test.warning) && (warnings == "") == (test.warning == ""), warnings)
		})
	}
}

func TestDecideLogin(t *testing.T) {
	stored := login{"own", "pusher", "push", "puller", "pull"}
	own := facts{stored: stored, internal: true, staysInternal: true}
	with := func(edit func(*facts)) facts { edited := own; edit(&edited); return edited }
	leaving := with(func(f *facts) { f.staysInternal = false })
	external := facts{stored: login{"far", "me", "secret", "me", "secret"}}
	saved := login{"own", "pusher", "saved1", "puller", "saved2"}
	rotating := with(func(f *facts) { f.unfinished = &intent{Login: saved, Generated: true} })
	for name, test := range map[string]struct {
		have         facts
		asked        request
		want         login
		reasons, err string
	}{
		"nothing given":   {have: own, want: stored},
		"the same given":  {have: own, asked: request{given: stored}, want: stored},
		"omitted is kept": {have: own, asked: request{given: login{PushPassword: "x"}}, want: login{"own", "pusher", "x", "puller", "pull"}, reasons: "credential"},
		"rotated":         {have: own, asked: request{rotate: true}, want: login{"own", "pusher", "new1", "puller", "new2"}, reasons: "rotate rotate"},
		"half rotated": {
			have: own, asked: request{rotate: true, given: login{PushPassword: "push"}}, want: login{"own", "pusher", "push", "puller", "new2"}, reasons: "rotate",
		},
		"forced":           {have: own, asked: request{force: true}, want: stored, reasons: "forced"},
		"drifted":          {have: with(func(f *facts) { f.mismatches = []string{"x"} }), want: stored, reasons: "drift"},
		"stale Secret":     {have: with(func(f *facts) { f.pullSecrets = []drift.PullSecret{{}} }), want: stored, reasons: "pull-secret"},
		"resumed":          {have: rotating, want: saved, reasons: "unfinished credential credential"},
		"resumed rotation": {have: rotating, asked: request{rotate: true}, want: saved, reasons: "unfinished rotate rotate"},
		"taken back":       {have: rotating, asked: request{given: stored}, want: stored, reasons: "unfinished"},
		"rotated after a refused password": {
			have: with(func(f *facts) { f.unfinished = &intent{Login: saved} }), asked: request{rotate: true},
			want: login{"own", "pusher", "new1", "puller", "new2"}, reasons: "unfinished rotate rotate",
		},
		"one account": {have: external, asked: request{given: login{PushPassword: "x"}}, want: login{"far", "me", "x", "me", "x"}, reasons: "credential credential"},
		"a second token": {
			have: external, asked: request{given: login{PullPassword: "x"}}, want: login{"far", "me", "secret", "me", "x"}, reasons: "credential",
		},
		"moved out": {
			have: leaving, asked: request{given: login{Address: "far", PushUsername: "me", PushPassword: "x"}},
			want: login{"far", "me", "x", "me", "x"}, reasons: strings.TrimSpace(strings.Repeat("credential ", 5)),
		},
		"moved out with no login": {have: leaving, asked: request{given: login{Address: "far"}}, err: "needs registry_push_username"},
		"external rotation":       {have: external, asked: request{rotate: true}, err: "external server"},
		"nothing to rotate":       {have: own, asked: request{rotate: true, given: stored}, err: "both are given"},
		"too long":                {have: own, asked: request{given: login{PullPassword: strings.Repeat("x", 73)}}, err: "72 bytes"},
		"one user, two passwords": {have: own, asked: request{given: login{PullUsername: "pusher", PushPassword: "a", PullPassword: "b"}}, err: "only one password"},
		"git user renamed":        {have: own, asked: request{service: git, given: login{PushUsername: "other"}}, err: "cannot rename"},
	} {
		t.Run(name, func(t *testing.T) {
			test.asked.generated = [2]string{"new1", "new2"}
			if test.asked.service == "" {
				test.asked.service = registry
			}
			decided := decide(setUp(test.have), test.asked)
			if test.err != "" {
				assert.ErrorContains(t, decided.Refusal, test.err)
				return
			}
			assert.NilError(t, decided.Refusal)
			assert.Equal(t, decided.wanted.Login, test.want)
			assert.Equal(t, reasonsOf(decided), test.reasons)
			assert.Equal(t, decided.runZarf, test.reasons != "" && test.reasons != "pull-secret")
		})
	}
}

func TestDecideCertificate(t *testing.T) {
	const day = 24 * time.Hour
	stored, err := pki.GeneratePKI("agent")
	assert.NilError(t, err)
	other := pki.GeneratedPKI{CA: stored.CA, Cert: stored.CA}
	generated, provided := facts{certificate: stored}, facts{certificate: stored, userProvided: true}
	for name, test := range map[string]struct {
		have         facts
		asked        request
		left         time.Duration
		want         *pki.GeneratedPKI
		reasons, err string
	}{
		"young":           {have: generated, asked: request{renewBefore: 30 * day}, left: 31 * day},
		"near its end":    {have: generated, asked: request{renewBefore: 30 * day}, left: 29 * day, reasons: "expiry"},
		"ended":           {have: generated, left: -day, reasons: "expiry"},
		"unreadable":      {left: day, reasons: "expiry"},
		"rotated":         {have: generated, asked: request{rotate: true}, left: day, reasons: "rotate"},
		"the same given":  {have: provided, asked: request{certificate: &stored}, left: day, want: &stored},
		"another given":   {have: generated, asked: request{certificate: &other}, left: day, want: &other, reasons: "credential"},
		"resumed":         {have: facts{certificate: stored, unfinished: &intent{Certificate: &other}}, left: day, want: &other, reasons: "unfinished credential"},
		"provided, kept":  {have: provided, asked: request{force: true}, left: day, want: &stored, reasons: "forced"},
		"provided, due":   {have: provided, asked: request{renewBefore: 2 * day}, left: day, err: "not zarf's to renew"},
		"given, and both": {have: generated, asked: request{certificate: &other, rotate: true}, err: "leave one out"},
	} {
		t.Run(name, func(t *testing.T) {
			test.asked.service = agent
			test.have.now = agenttls.End(stored).Add(-test.left)
			decided := decide(setUp(test.have), test.asked)
			if test.err != "" {
				assert.ErrorContains(t, decided.Refusal, test.err)
				return
			}
			assert.NilError(t, decided.Refusal)
			assert.DeepEqual(t, decided.wanted.Certificate, test.want)
			assert.Equal(t, reasonsOf(decided), test.reasons)
		})
	}
}

func TestWithPassword(t *testing.T) {
	object := func(plain, inEnv, encoded string) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{
			"name": "gitea", "data": map[string]any{"password": encoded, "dbPassword": "other"}, "stringData": map[string]any{"password": plain},
			"env": []any{map[string]any{"name": "GITEA_ADMIN_PASSWORD", "value": inEnv}, map[string]any{"name": "USER", "value": "gitea"}},
		}}
	}
	common, escaped := object("gitea", "gitea", "Z2l0ZWE="), object("a$$b", "a$$$$b", "YSQkYg==")
	assert.DeepEqual(t, withPassword(common, "gitea", "a$$b"), escaped)
	assert.DeepEqual(t, withPassword(escaped, "a$$b", "gitea"), common)
	assert.Assert(t, withPassword(escaped, "gitea", "new") == nil && withPassword(escaped, "a$$b", "a$$b") == nil)
	// Version 0.1.0 stored it unescaped.
	assert.DeepEqual(t, withPassword(object("a$$b", "a$$b", "YSQkYg=="), "a$$b", "a$$b"), escaped)
}
