package generate

import (
	"fmt"
	"slices"
)

// dataEdits put data at risk, or add some. An edit that is listed twice is chosen twice as often.
var dataEdits = []buildEdit{
	renameData, renameData, renameData, onData(dropObject),
	onData(dropObject), onData(moveObject), onData(switchFormat),
	addData, addData, scaleDown, scaleDown, changeRetention, toggleHook, toggleHook, addClaimHook,
	dropCRD, dropCRD, addCRD, addCRD, toggleCRDField, toggleCRDField, changeCRDVersion,
}

// NewDataBuild is NewBuild for claims, volumes, StatefulSets, hooks and the CRD.
func (g *Generator) NewDataBuild() string { return g.buildWith(dataEdits...) }

// DropClaimHook makes a build with one claim fewer among the hooks, if there is one. An upgrade would replace it.
func (g *Generator) DropClaimHook() string {
	drop := func() string { return g.buildWith(unhookClaim) }
	if done := drop(); done != "" {
		return done
	}
	return g.inPeer(drop)
}

func unhookClaim(g *Generator, at place) string {
	if at.Kind != Claim || at.Hook == "" {
		return ""
	}
	return toggleHook(g, at)
}

func (at place) isStorage() bool {
	return at.Kind == Claim || at.Kind == Volume || at.Kind == StatefulSet
}

func onData(edit buildEdit) buildEdit {
	return func(g *Generator, at place) string {
		if !at.isStorage() {
			return ""
		}
		return edit(g, at)
	}
}

func renameData(g *Generator, at place) string {
	if !at.isStorage() {
		return ""
	}
	old := at.String()
	at.Name = g.objectName(at.Kind)
	return fmt.Sprintf("renames %s to %s", old, at.Name)
}

func addData(g *Generator, at place) string {
	return at.add(g.objectOf(Pick(g.random, Claim, Volume, Volume, StatefulSet), at.release.Namespace))
}

func addClaimHook(g *Generator, at place) string {
	claim := g.objectOf(Claim, at.release.Namespace)
	claim.Hook = Pick(g.random, "pre", "post")
	if at.add(claim) == "" {
		return ""
	}
	return fmt.Sprintf("adds %s to %s as a %s hook", claim, at.release.Name, claim.Hook)
}

func scaleDown(_ *Generator, at place) string {
	if at.Kind != StatefulSet || at.Number < 2 {
		return ""
	}
	at.Number--
	return fmt.Sprintf("scales %s down to %d", at, at.Number)
}

func changeRetention(g *Generator, at place) string {
	if at.Kind != StatefulSet {
		return ""
	}
	policy := Pick(g.random, &at.WhenDeleted, &at.WhenScaled)
	*policy = !*policy
	return fmt.Sprintf("has %s delete its claims when deleted: %t, when scaled: %t", at, at.WhenDeleted, at.WhenScaled)
}

// dropCRD leaves the release in place, so that it is Helm's upgrade that would delete the CRD.
func dropCRD(g *Generator, at place) string {
	if at.Kind != CRD {
		return ""
	}
	for _, at := range g.places() {
		if at.Kind == CRD || at.Kind == Widget {
			*at.Object = g.objectOf(ConfigMap, at.release.Namespace)
		}
	}
	return "has ConfigMaps in place of the CRD and its Widgets"
}

func dropDefinitions(g *Generator, at place) string {
	if dropCRD(g, at) == "" {
		return ""
	}
	g.Package.Components = g.Package.Components[1:]
	return "drops the component with the CRD, and has ConfigMaps in place of its Widgets"
}

func addCRD(g *Generator, _ place) string {
	p := &g.Package
	if p.Has(CRD) {
		return ""
	}
	others := slices.DeleteFunc(p.Components, func(c Component) bool { return c.Name == definitions })
	p.Components = append([]Component{g.definitions()}, others...)
	return "adds the CRD"
}

func toggleCRDField(g *Generator, at place) string {
	if at.Kind != CRD {
		return ""
	}
	return toggleExtra(g, at)
}

func changeCRDVersion(_ *Generator, at place) string {
	if at.Kind != CRD || at.Fixed == "b" {
		return ""
	}
	at.Fixed = "b"
	return "gives the CRD the version v2 in place of v1"
}
