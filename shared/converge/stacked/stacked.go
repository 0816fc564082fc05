// Package stacked holds what a stack and the tasks of its packages tell each other.
package stacked

// Output is a variable that one package gives to later ones.
type Output struct {
	// Value is never masked. It is a stand-in while the output is unknown.
	Value     string
	Sensitive bool
	// Unknown says that an action has yet to set it.
	Unknown bool
}
