package generate

import "slices"

// Order says whether a task is a stack, and what it lists.
type Order string

// The orders.
const (
	NoStack     Order = ""
	PeerFirst   Order = "the peer, then the package"
	PeerLast    Order = "the package, then the peer"
	PeerDropped Order = "only the package"
)

// ListsPeer says whether the task deploys both packages.
func (t Task) ListsPeer() bool { return t.Order == PeerFirst || t.Order == PeerLast }

// Items returns a task for each package that this one deploys, in order.
func (t Task) Items() []Task {
	own, peer := Task{Package: t.Package, Inputs: t.Inputs}, Task{Package: t.Peer}
	switch t.Order {
	case PeerFirst:
		return []Task{peer, own}
	case PeerLast:
		return []Task{own, peer}
	default:
		return []Task{own}
	}
}

// inPeer has an edit act on the peer.
func (g *Generator) inPeer(edit func() string) string {
	g.Package, g.Peer = g.Peer, g.Package
	defer func() { g.Package, g.Peer = g.Peer, g.Package }()
	return edit()
}

func (g *Generator) addPeer() {
	name := g.Package.Name
	g.Peer = Package{Name: name + "-peer", Home: name, Message: g.word(), Region: g.word(), Word: g.word()}
	g.inPeer(func() string {
		release := g.release()
		release.Objects = append(release.Objects, g.objectOf(Claim, release.Namespace))
		g.Package.Components = []Component{{Name: g.name("component"), Required: true, Releases: []Release{release}}}
		return ""
	})
}

// NewPeerBuild is NewBuild for the peer.
func (g *Generator) NewPeerBuild() string { return g.inPeer(g.NewBuild) }

// MoveBetweenPackages makes a build of each package, with an object of one in the other.
// It says nothing if none can move.
func (g *Generator) MoveBetweenPackages() string {
	if g.oneIn(2) {
		return g.inPeer(g.moveToPeer)
	}
	return g.moveToPeer()
}

func (g *Generator) moveToPeer() string {
	return g.buildWith(moveToPeer, onData(moveToPeer))
}

func moveToPeer(g *Generator, at place) string {
	copies := slices.DeleteFunc(g.Package.Objects(), func(o Object) bool { return o.Name != at.Name })
	// A Widget stays with its CRD, so that each package can be deployed alone.
	if len(copies) > 1 || len(at.release.Objects) == 1 || at.inDefinitions() || at.Kind == Widget {
		return ""
	}
	done := g.inPeer(func() string {
		g.nextBuild()
		return at.copyTo(g.placeOutsideDefinitions().release)
	})
	at.drop()
	return done + " of " + g.Peer.Name + " instead"
}
