package guard

import "runtime"

// ballast keeps the garbage collector idle while the libraries initialise, where it would take half of the start-up.
// Its pages are never touched, so it costs no memory. The collector's own setting is out of reach this early.
var ballast []byte

func init() {
	ballast = make([]byte, 32<<20)
}

// DropBallast lets the collector work as usual again.
func DropBallast() {
	runtime.KeepAlive(ballast)
	ballast = nil
}
