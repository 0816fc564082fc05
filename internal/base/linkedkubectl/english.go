// Package linkedkubectl adjusts a kubectl that is linked into a program. Import it only beside kubectl.
//
// It must import little: Go then initialises it before kubectl's commands.
package linkedkubectl

import "k8s.io/kubectl/pkg/util/i18n"

// The first of kubectl's commands would load its translations, which takes a third of its start-up.
func init() {
	_ = i18n.SetLoadTranslationsFunc(func() error { return nil })
}
