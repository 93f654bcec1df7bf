package volume

import "context"

// InheritAccess gives a new file the owner, group, permissions and ACL of the one that it is to replace, so that nobody
// gains access to it.
func InheritAccess(ctx context.Context, v Volume, name, oldName string, old *Info) error {
	now, err := v.Stat(ctx, name)
	if err != nil {
		return err
	}
	if h, ok := v.(HDFS); ok && (old.ACL || now.ACL) { // the new file's comes from its folder
		if err := copyACL(ctx, h, oldName, old, name); err != nil {
			return err
		}
	}
	mode := old.Mode.Perm()
	if now.Group != old.Group && v.Chown(ctx, name, "", old.Group) != nil {
		// People now move between the group and the others, so both get only what both had.
		shared := mode & (mode >> 3) & 0o007
		mode = mode&0o700 | shared<<3 | shared
	}
	// A disk without permissions, such as FAT, refuses this, and gives all of its files the same.
	if err := v.Chmod(ctx, name, mode); err != nil && now.Mode != old.Mode {
		return err
	}
	if now.Owner != old.Owner {
		_ = v.Chown(ctx, name, old.Owner, "") // only a superuser may
	}
	return nil
}

func copyACL(ctx context.Context, v HDFS, from string, info *Info, to string) error {
	if !info.ACL {
		return v.RemoveACL(ctx, to)
	}
	entries, err := v.ACL(ctx, from)
	if err != nil {
		return err
	}
	return v.SetACL(ctx, to, entries)
}
