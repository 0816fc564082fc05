package shipment

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// volumeAt is the place of the volume that has this byte.
func (s *Shipment) volumeAt(offset int64) int {
	place, isFirstByte := slices.BinarySearch(s.starts, offset)
	if isFirstByte {
		return place
	}
	return place - 1
}

// span is the range of volumes that have a part of a blob.
func (s *Shipment) span(place int) (first, end int) {
	offset, length := s.offsets[place], s.Blobs[place].length()
	if length == 0 {
		return 0, 0
	}
	return s.volumeAt(offset), s.volumeAt(offset+length-1) + 1
}

// stretch reads some bytes of the volumes, with one of them open at a time.
type stretch struct {
	shipment     *Shipment
	offset, left int64

	file  *os.File
	place int
}

func (s *stretch) Read(buffer []byte) (count int, err error) {
	if s.left == 0 {
		return 0, io.EOF
	}
	if place := s.shipment.volumeAt(s.offset); s.file == nil || place != s.place {
		s.close()
		s.place = place
		if s.file, _, err = cargo.Open(s.shipment.volumePath(place)); err != nil {
			return 0, err
		}
	}
	within := s.offset - s.shipment.starts[s.place]
	wanted := min(int64(len(buffer)), s.left, s.shipment.Volumes[s.place].Size-within)
	count, err = s.file.ReadAt(buffer[:wanted], within)
	s.offset += int64(count)
	s.left -= int64(count)
	return count, err
}

func (s *stretch) close() {
	if s.file != nil {
		s.file.Close()
		s.file = nil
	}
}

func nameOfVolume(id string, place int) string { return fmt.Sprintf("volume-%s-%03d.bin", id, place+1) }

// cutter writes a stream as volumes.
type cutter struct {
	folder, id string
	limit      int64
	volumes    []Volume

	file  *cargo.File
	meter *cargo.Meter
}

func (c *cutter) Write(data []byte) (written int, err error) {
	for written < len(data) {
		if c.file == nil {
			if c.file, err = cargo.Create(filepath.Join(c.folder, nameOfVolume(c.id, len(c.volumes)))); err != nil {
				return written, err
			}
			c.meter = cargo.NewMeter(c.file)
		}
		room := int(min(int64(len(data)-written), c.limit-c.meter.Size()))
		count, err := c.meter.Write(data[written : written+room])
		written += count
		if err == nil && c.meter.Size() == c.limit {
			err = c.Close()
		}
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// Close ends the volume that is being written, if any.
func (c *cutter) Close() error {
	if c.file == nil {
		return nil
	}
	file := c.file
	c.file = nil
	c.volumes = append(c.volumes, Volume{nameOfVolume(c.id, len(c.volumes)), c.meter.Blob()})
	return file.Close()
}

// blankVolumes are those that a stream of this length would make, without their sums.
func blankVolumes(id string, length, limit int64) (volumes []Volume) {
	for ; length > 0; length -= limit {
		volumes = append(volumes,
			Volume{nameOfVolume(id, len(volumes)), cargo.Blob{Sum: blankSum, Size: min(length, limit)}})
	}
	return volumes
}
