package generate

import (
	"fmt"
	"slices"
)

// place is one object of the package, with what holds it.
type place struct {
	*Object
	component *Component
	release   *Release
}

func (at place) add(object Object) string {
	if at.inDefinitions() {
		return ""
	}
	at.release.Objects = append(at.release.Objects, object)
	return fmt.Sprintf("adds %s to %s", object, at.release.Name)
}

func (at place) drop() {
	name := at.Name
	at.release.Objects = slices.DeleteFunc(at.release.Objects, func(o Object) bool { return o.Name == name })
}

// A buildEdit changes the package at or around one object, and says how. It says nothing if it does not apply there.
type buildEdit func(*Generator, place) string

// An edit that is listed twice is chosen twice as often.
var buildEdits = []buildEdit{
	changeText, changeText, changeNumber, changeNumber, toggleExtra,
	toggleExtra, changeSource, changeFixed, makeInvalid, toggleKeep,
	addObject, addObject, dropObject, dropObject, moveObject, moveObject, copyObject,
	addRelease, dropRelease, moveRelease, switchFormat, switchNamespace, switchApply, changeValuesFile,
	addComponent, dropComponent, changeAction, changeDefaults, changeCRD, rebuild,
	toggleHook, toggleHook,
}

// NewBuild makes one edit to the package, and says what it was. The result may be one that no cluster takes.
func (g *Generator) NewBuild() string {
	g.nextBuild()
	for {
		if done := Pick(g.random, buildEdits...)(g, g.place()); done != "" {
			return done
		}
	}
}

// nextBuild gives a version that no build has had, even if an earlier package was put back in between.
func (g *Generator) nextBuild() {
	g.builds++
	g.Package = g.Package.Clone()
	g.Package.Build = g.builds
}

// buildWith makes a build with one of the edits, in a component that is deployed if it can.
// If no edit applies anywhere, it says nothing.
func (g *Generator) buildWith(edits ...buildEdit) string {
	last := g.Package
	g.nextBuild()
	deployed := slices.DeleteFunc(g.places(), func(at place) bool { return !g.Inputs.surelySelect(*at.component) })
	done := g.editOneOf(deployed, edits)
	if done == "" {
		done = g.editOneOf(g.places(), edits)
	}
	if done == "" {
		g.Package = last
	}
	return done
}

func (g *Generator) editOneOf(places []place, edits []buildEdit) string {
	for _, e := range g.random.Perm(len(edits)) {
		for _, p := range g.random.Perm(len(places)) {
			if done := edits[e](g, places[p]); done != "" {
				return done
			}
		}
	}
	return ""
}

// DropPart makes a build that leaves something to prune, if the package has a release or a component to spare.
func (g *Generator) DropPart() string {
	return g.buildWith(dropRelease, dropComponent, dropDefinitions)
}

// Break makes a build that fails in the last component that the task is sure to deploy.
func (g *Generator) Break() string {
	g.nextBuild()
	var last *Component
	for i, component := range g.Package.Components {
		if g.Inputs.surelySelect(component) {
			last = &g.Package.Components[i]
		}
	}
	last.Fails = true
	return "fails after " + last.Name
}

// AddObject makes a build with one more object, and returns it with its namespace filled in.
func (g *Generator) AddObject() Object {
	g.nextBuild()
	release := g.placeOutsideDefinitions().release
	object := g.object(release.Namespace)
	release.Objects = append(release.Objects, object)
	if !object.Kind.ClusterScoped {
		object.Namespace = release.Namespace
	}
	return object
}

func (g *Generator) places() (places []place) {
	for c := range g.Package.Components {
		component := &g.Package.Components[c]
		for r := range component.Releases {
			release := &component.Releases[r]
			for o := range release.Objects {
				places = append(places, place{&release.Objects[o], component, release})
			}
		}
	}
	return places
}

func (g *Generator) place() place { return Pick(g.random, g.places()...) }

func (at place) inDefinitions() bool { return at.component.Name == definitions }

func (g *Generator) placeOutsideDefinitions() place {
	return Pick(g.random, slices.DeleteFunc(g.places(), place.inDefinitions)...)
}

func rebuild(*Generator, place) string { return "changes only the version" }

func changeText(g *Generator, at place) string {
	at.Source, at.Word = Literal, other(g, at.Word, Words...)
	return fmt.Sprintf("sets the text of %s to %s", at, at.Word)
}

func changeNumber(g *Generator, at place) string {
	at.Number = other(g, at.Number, 1, 2, 3)
	return fmt.Sprintf("sets the number of %s to %d", at, at.Number)
}

func toggleExtra(_ *Generator, at place) string {
	at.Extra = !at.Extra
	return fmt.Sprintf("sets the optional fields of %s to %t", at, at.Extra)
}

func changeSource(g *Generator, at place) string {
	if at.Kind == CRD {
		return ""
	}
	at.Source = g.source(at.Kind)
	return fmt.Sprintf("takes the text of %s from %s", at, at.Source)
}

func changeFixed(g *Generator, at place) string {
	kinds := []string{"Secret", "Service", "RoleBinding", "Deployment", "StatefulSet", Claim.Name, Volume.Name}
	if !slices.Contains(kinds, at.Kind.Name) {
		return ""
	}
	at.Fixed = other(g, at.Fixed, "a", "b")
	return fmt.Sprintf("changes an immutable field of %s", at)
}

func makeInvalid(_ *Generator, at place) string {
	at.Invalid = true
	return fmt.Sprintf("makes %s invalid", at)
}

func toggleKeep(_ *Generator, at place) string {
	at.Keep = !at.Keep
	return fmt.Sprintf("sets the keep policy of %s to %t", at, at.Keep)
}

func toggleHook(g *Generator, at place) string {
	if at.Kind != ConfigMap && at.Kind != Secret && at.Kind != Claim {
		return ""
	}
	if at.Hook != "" {
		at.Hook = ""
		return fmt.Sprintf("makes the hook %s an ordinary object", at)
	}
	at.Hook = Pick(g.random, "pre", "post")
	return fmt.Sprintf("makes %s a %s hook", at, at.Hook)
}

func addObject(g *Generator, at place) string { return at.add(g.object(at.release.Namespace)) }

func dropObject(_ *Generator, at place) string {
	if len(at.release.Objects) == 1 {
		return ""
	}
	done := fmt.Sprintf("drops %s", at)
	at.drop()
	return done
}

// copyObject puts an object in a second release, under the same name and namespace.
func copyObject(g *Generator, at place) string {
	return at.copyTo(g.placeOutsideDefinitions().release)
}

func (at place) copyTo(to *Release) string {
	object := *at.Object
	if at.inDefinitions() || to.has(func(o Object) bool { return o.Name == object.Name }) {
		return ""
	}
	if !object.Kind.ClusterScoped && object.Namespace == "" && to.Namespace != at.release.Namespace {
		object.Namespace = at.release.Namespace
	}
	to.Objects = append(to.Objects, object)
	return fmt.Sprintf("puts %s of %s in %s", object, at.release.Name, to.Name)
}

func moveObject(g *Generator, at place) string {
	if len(at.release.Objects) == 1 {
		return ""
	}
	done := copyObject(g, at)
	if done == "" {
		return ""
	}
	at.drop()
	return done + " instead"
}

func addRelease(g *Generator, at place) string {
	if at.inDefinitions() || len(at.component.Releases) > 1 {
		return ""
	}
	release := g.release()
	at.component.Releases = append(at.component.Releases, release)
	return fmt.Sprintf("adds %s to %s", release.Name, at.component.Name)
}

func dropRelease(_ *Generator, at place) string {
	if len(at.component.Releases) == 1 {
		return ""
	}
	name := at.release.Name
	at.component.Releases = slices.DeleteFunc(at.component.Releases, func(r Release) bool { return r.Name == name })
	return "drops " + name
}

func moveRelease(g *Generator, at place) string {
	to, release := g.placeOutsideDefinitions().component, *at.release
	if to == at.component || dropRelease(g, at) == "" {
		return ""
	}
	to.Releases = append(to.Releases, release)
	return fmt.Sprintf("moves %s to %s", release.Name, to.Name)
}

func switchFormat(_ *Generator, at place) string {
	at.release.Chart = !at.release.Chart
	return fmt.Sprintf("turns %s from a chart into manifests, or back", at.release.Name)
}

func switchNamespace(g *Generator, at place) string {
	at.release.Namespace = other(g, at.release.Namespace, g.Package.Namespaces()...)
	return fmt.Sprintf("moves %s to namespace %s", at.release.Name, at.release.Namespace)
}

func switchApply(_ *Generator, at place) string {
	at.release.ClientSide = !at.release.ClientSide
	return fmt.Sprintf("sets client-side apply for %s to %t", at.release.Name, at.release.ClientSide)
}

func changeValuesFile(g *Generator, at place) string {
	if !at.release.Chart {
		return ""
	}
	at.release.Local = other(g, at.release.Local, "", "", Words[0], Words[1])
	return fmt.Sprintf("sets the values file of %s to %q", at.release.Name, at.release.Local)
}

func addComponent(g *Generator, _ place) string {
	if len(g.Package.Components) > 2 {
		return ""
	}
	component := g.component()
	g.Package.Components = append(g.Package.Components, component)
	return "adds " + component.Name
}

func dropComponent(g *Generator, at place) string {
	name := at.component.Name
	if at.component.Required {
		return ""
	}
	g.Package.Components = slices.DeleteFunc(g.Package.Components, func(c Component) bool { return c.Name == name })
	if g.Inputs.Components == name || g.Inputs.Components == "-"+name {
		g.Inputs.Components = ""
	}
	return "drops " + name
}

func changeAction(g *Generator, at place) string {
	at.component.Output = other(g, at.component.Output, "", Words[0], Words[1])
	return fmt.Sprintf("sets the action's output in %s to %q", at.component.Name, at.component.Output)
}

func changeDefaults(g *Generator, _ place) string {
	p := &g.Package
	p.Message = g.word()
	p.Region = g.word()
	p.Word = g.word()
	return fmt.Sprintf("sets the variable's default to %s, the constant to %s and the value's default to %s",
		p.Message, p.Region, p.Word)
}

func changeCRD(g *Generator, _ place) string {
	if !g.Package.Has(CRD) {
		return ""
	}
	return Pick[buildEdit](g.random, changeNumber, toggleExtra)(g, g.places()[0])
}
