package artifact

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/dustin/go-humanize"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
)

// ErrFull marks a push for which the registry's disk has no room.
var ErrFull = errors.New("the registry's disk is full")

const makeRoom = "free some with zarf_registry_prune, or enlarge the claim by running zarf_init with " +
	"a larger REGISTRY_PVC_SIZE in set_variables"

// Room is the bytes that a push needs in zarf's own registry, and those that are free there.
type Room struct{ Need, Free int64 }

// Err refuses a push that cannot fit. A nil Room is one that is not known, and refuses nothing.
func (r *Room) Err() error {
	if r == nil || r.Need <= r.Free {
		return nil
	}
	size := func(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }
	return fmt.Errorf("%w: the package's new layers need %s in zarf's registry, and its volume has %s free; %s",
		ErrFull, size(r.Need), size(r.Free), makeRoom)
}

// Room is nil if nothing is needed, or if the free space cannot be known. The push then finds out.
func (c *Checker) Room(ctx context.Context, need int64) *Room {
	if need == 0 || c.target.Cluster == nil || !c.target.Registry.IsInternal() {
		return nil
	}
	disk, err := registryserver.ReadDisk(ctx, c.target.Cluster)
	if err != nil || disk == nil {
		return nil
	}
	return &Room{Need: need, Free: disk.Free}
}

// noSpace is ENOSPC or EDQUOT. Some releases of the registry send only the number.
var noSpace = regexp.MustCompile(`no space left on device|disk quota exceeded|\bErr"?:(28|122)\b`)

// ExplainFull gives the cause and the cure of a push that the registry answered with a full disk, and is otherwise nil.
func ExplainFull(failure error, isZarfsOwn bool) error {
	switch {
	case failure == nil || !noSpace.MatchString(failure.Error()):
		return nil
	case isZarfsOwn:
		return fmt.Errorf("%w: it answered that no space is left; %s", ErrFull, makeRoom)
	}
	return fmt.Errorf("%w: it answered that no space is left; free some there or enlarge its storage, "+
		"and run the task again", ErrFull)
}
