package source

import (
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
)

func (p *Package) sizeOf(name string) (size int64, present bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	entry, present := p.found.Files[name]
	return entry.Size, present
}

// ComponentSize is the room that a component takes when it is unpacked, without its images.
func (p *Package) ComponentSize(component v1alpha1.ZarfComponent) int64 {
	size, _ := p.sizeOf(componentFile(component.Name))
	return size
}

// Size is the room that all of the package takes when it is unpacked.
func (p *Package) Size() (total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, entry := range p.found.Files {
		total += entry.Size
	}
	return total
}
