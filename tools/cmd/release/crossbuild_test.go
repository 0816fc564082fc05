//go:build crossbuild

package main

import (
	"debug/elf"
	"debug/macho"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

func TestCrossBuild(t *testing.T) {
	c := newCheckout(t)
	folder := filepath.Join(c.root, "dist/release/small")

	c.succeeds("build", "small")
	for platform, machine := range map[string]elf.Machine{"linux-amd64": elf.EM_X86_64, "linux-arm64": elf.EM_AARCH64} {
		binary, err := elf.Open(filepath.Join(folder, "zarf_small-"+platform))
		assert.NilError(t, err)
		assert.Equal(t, binary.Machine, machine)
		for _, segment := range binary.Progs {
			assert.Assert(t, segment.Type != elf.PT_INTERP && segment.Type != elf.PT_DYNAMIC, "%s is not static", platform)
		}
		assert.NilError(t, binary.Close())
	}

	c.succeeds("build", "small", "darwin-arm64")
	binary, err := macho.Open(filepath.Join(folder, "zarf_small-darwin-arm64"))
	assert.NilError(t, err)
	assert.Equal(t, binary.Cpu, macho.CpuArm64)
	assert.NilError(t, binary.Close())
}
