package source

import (
	"math"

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

// PassSize is how many bytes of other files a call of ReadBlobs may have to get past.
// Only a compressed archive cannot be entered in the middle. A bundle's has other packages too, in any number.
func (p *Package) PassSize() (total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	bundled, _ := p.origin.(*bundledPackage)
	if bundled != nil {
		if _, isArchived := bundled.packageContent.(*archivedPackage); isArchived {
			return math.MaxInt64
		}
	}
	if !p.found.Compressed {
		return 0
	}
	for _, entry := range p.found.Files {
		total += entry.Size
	}
	return total
}
