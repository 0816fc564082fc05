package observed

import (
	"context"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// Room is the bytes that a deploy needs in a folder on this host, and those that are free there.
type Room struct {
	Need, Free int64
	Folder     string
}

// workingRoom is for Helm's files and its cache of the cluster's APIs.
// Without it zarf fails midway, and does not say why.
const workingRoom = 8 << 20

// tmpdirRoom is for what zarf has yet to unpack: the images that an init pushes, and each component in its turn.
func (o *Observer) tmpdirRoom(ctx context.Context, deploying []desired.Component, images Images) (*Room, error) {
	folder, err := o.Task.TempDir("room")
	if err != nil {
		return nil, err
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(folder, &disk); err != nil || disk.Blocks == 0 {
		return nil, nil //nolint:nilerr // Some file systems do not say.
	}
	//nolint:unconvert // The types vary by system.
	room := &Room{
		Free: int64(disk.Bavail) * int64(disk.Bsize), Folder: filepath.Dir(filepath.Dir(folder)),
	}
	for _, component := range deploying {
		room.Need = max(room.Need, o.Package.ComponentSize(component.ZarfComponent))
	}
	if o.Client != nil {
		room.Need += workingRoom
	}
	if !o.Desired.IsInit() || images.AreThere {
		return room, nil
	}
	size, err := o.Package.ImagesSize(ctx, desired.Definitions(deploying))
	room.Need += size
	return room, err
}
