package mount

import (
	"context"
	"fmt"
)

// CopyAccess gives the folder to the group, mode and ACL of the folder from,
// which it is to replace.
func (h hdfsFS) CopyAccess(ctx context.Context, from, to string) error {
	old, err := h.Client.Stat(ctx, from)
	if err != nil {
		return err
	}
	fresh, err := h.Client.Stat(ctx, to)
	if err != nil {
		return err
	}
	if old.Encrypted() && !fresh.Encrypted() {
		return fmt.Errorf("%s is the top of an encryption zone, so its replacement would not be encrypted: "+
			"write to a folder inside it", from)
	}
	if old.Group() != fresh.Group() {
		if err := h.Chown(ctx, to, "", old.Group()); err != nil {
			return fmt.Errorf("keep its group, %s: %w", old.Group(), err)
		}
	}
	if err := h.Chmod(ctx, to, old.Mode()); err != nil || !old.HasACL() && !fresh.HasACL() {
		return err
	}
	acl, err := h.ACL(ctx, from)
	if err != nil {
		return err
	}
	if err := h.RemoveDefaultACL(ctx, to); err != nil { // SetACL would keep an inherited one
		return err
	}
	return h.SetACL(ctx, to, acl)
}
