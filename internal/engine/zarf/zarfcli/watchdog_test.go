package zarfcli

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestTheWatchdogBoundsEachWaitAndNoTransfer(t *testing.T) {
	info := func(message string) record {
		return record{Level: "INFO", Msg: message, Cmd: "migrate", Timeout: "600 seconds"}
	}
	debug := func(message string) record { return record{Level: "DEBUG", Msg: message} }
	looks := func(container string) *record {
		return &record{Level: "DEBUG", Msg: podSearch, Target: injectionTarget{"shop", "app=load", container}}
	}
	// A spell is some seconds that start with a record. In each of them, zarf may log another, and move data.
	type spell struct {
		starts  record
		seconds int
		repeats *record
		moves   bool
	}
	const day = 24 * 60 * 60
	chart := spell{starts: info(helmStep + "install"), seconds: 60}
	for name, row := range map[string]struct {
		isUnset bool
		spells  []spell
		stopsAt int
		says    string
	}{
		"several slow charts":           {spells: []spell{chart, chart, chart}},
		"a long push":                   {spells: []spell{{starts: info("pushing image"), seconds: day, moves: true}}},
		"a silent git server":           {spells: []spell{{starts: info("pushing repository to server"), seconds: day}}, stopsAt: 76, says: "was pushing repositories, and moved no data"},
		"one with no timeout set":       {isUnset: true, spells: []spell{{starts: info("pushing repository to server"), seconds: day}}, stopsAt: 916, says: "timeout of 15m0s"},
		"an action that never ends":     {spells: []spell{{starts: info(ActionStep), seconds: day, moves: true}}, stopsAt: 61, says: `component web: the action "migrate" did not end`},
		"a long action with no timeout": {isUnset: true, spells: []spell{{starts: info(ActionStep), seconds: day}}},
		"several slow actions":          {spells: []spell{{starts: info(ActionStep), seconds: 60}, {starts: info(actionDone), seconds: 60}, {starts: info(ActionStep), seconds: 60}}},
		"an action's own limit":         {spells: []spell{{starts: info(ActionStep)}, {starts: info(limitedTry), seconds: day}}, stopsAt: 616, says: "maxTotalSeconds of 10m0s"},
		"our own action":                {spells: []spell{{starts: record{Level: "INFO", Msg: ActionStep, Cmd: OwnAction + "pushes"}}, {starts: debug(ActionStep), seconds: day}}},
		"a wait action":                 {spells: []spell{{starts: info(WaitActionStep), seconds: 300}}},
		"a stalled copy after it":       {spells: []spell{{starts: info(WaitActionStep)}, {starts: debug(waitActionDone), seconds: day}}, stopsAt: 76, says: "moved no data"},
		"an injector that stays":        {spells: []spell{{starts: debug(injectorStopping), seconds: day, moves: true}}, stopsAt: 76, says: "Pod zarf/injector"},
		"one that goes":                 {spells: []spell{{starts: debug(injectorStopping)}, {starts: debug(injectorStopped), seconds: day, moves: true}}},
		"no container to inject into":   {spells: []spell{{seconds: day, repeats: looks("load"), moves: true}}, stopsAt: 62, says: "no pod that matches app=load in namespace shop with its container load"},
		"a pod that ends with its data": {spells: []spell{{seconds: day, repeats: looks(""), moves: true}}, stopsAt: 62, says: "has copied its data"},
		"a long copy between two looks": {spells: []spell{{seconds: 50, repeats: looks("")}, {seconds: day, moves: true}, {seconds: 50, repeats: looks(""), moves: true}}},
		"a pod of the second chart":     {spells: []spell{{starts: chart.starts, seconds: 50, repeats: looks("load")}, {starts: chart.starts, seconds: 30, repeats: looks("load")}}},
	} {
		t.Run(name, func(t *testing.T) {
			second := 0
			now := func() time.Time { return time.Unix(int64(second), 0) }
			w := newWatchdog(time.Minute, now())
			if row.isUnset {
				w.given = 0
			}
			w.note(record{Level: "INFO", Msg: ComponentStep, Name: "web"}, now())
			for _, spell := range row.spells {
				w.note(spell.starts, now())
				for range spell.seconds {
					second++
					if spell.repeats != nil {
						w.note(*spell.repeats, now())
					}
					if err := w.check(now(), spell.moves); err != nil {
						assert.Equal(t, second, row.stopsAt, err)
						assert.ErrorContains(t, err, row.says)
						return
					}
				}
			}
			assert.Equal(t, row.stopsAt, 0, "it was not stopped")
		})
	}
}

func TestZarfsOwnLimitOnAnInjectionIsExplained(t *testing.T) {
	w := newWatchdog(0, time.Time{})
	for second := range int64(90) {
		assert.Equal(t, w.cause() != "", second > 86)
		w.note(record{Level: "DEBUG", Msg: podSearch, Target: injectionTarget{"shop", "app=load", "load"}}, time.Unix(second, 0))
	}
	assert.Check(t, cmp.Contains(w.cause(), "container load running within the 90 seconds"))
}

func TestOnlyTheDebugRecordsThatMarkAWaitAreNoDetail(t *testing.T) {
	assert.Check(t, IsDetail([]byte(`{"level":"DEBUG","msg":"loaded chart"}`)))
	assert.Check(t, !IsDetail([]byte(`{"level":"DEBUG","msg":"`+podSearch+`"}`)))
	assert.Check(t, !IsDetail([]byte(`{"level":"INFO","msg":"x","values":{"level":"DEBUG"}}`)))
	assert.Check(t, !IsDetail([]byte("ERR an early error")))
}
