package hdfs

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
)

// An ACLEntry grants permissions to a class of users.
type ACLEntry struct {
	Default bool // it is handed down to a folder's new entries, and grants nothing itself
	Type    ACLType
	Name    string      // of a user or group; empty for the owning one
	Perm    fs.FileMode // read (4), write (2) and execute (1)
}

// An ACLType is a class of users.
type ACLType int

// The types. A mask limits what named users and all groups are granted.
const (
	ACLUser ACLType = iota
	ACLGroup
	ACLMask
	ACLOther
)

var aclTypes = []string{"user", "group", "mask", "other"}

// String returns the entry as in "default:user:ann:r-x".
func (e ACLEntry) String() string {
	s := "?"
	if e.Type >= 0 && int(e.Type) < len(aclTypes) {
		s = aclTypes[e.Type]
	}
	s += ":" + e.Name + ":" + (e.Perm & 7).String()[7:]
	if e.Default {
		return "default:" + s
	}
	return s
}

// ParseACL reads entries that commas separate. Each may leave out its permissions.
func ParseACL(spec string) ([]ACLEntry, error) {
	var entries []ACLEntry
	for text := range strings.SplitSeq(spec, ",") {
		var e ACLEntry
		text, e.Default = strings.CutPrefix(strings.TrimSpace(text), "default:")
		kind, rest, _ := strings.Cut(text, ":")
		name, perm, _ := strings.Cut(rest, ":")
		e.Type, e.Name = ACLType(slices.Index(aclTypes, strings.ToLower(kind))), name
		for e.Perm = 7; e.Perm > 0 && e.Perm.String()[7:] != perm; {
			e.Perm--
		}
		if e.Type < 0 || e.Perm == 0 && perm != "" && perm != "---" {
			return nil, fmt.Errorf("the ACL entry %q is not like user:ann:r-x", text)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// ACL returns the whole ACL, with the entries that the permissions imply, in getfacl's order.
func (c *Client) ACL(ctx context.Context, name string) ([]ACLEntry, error) {
	info, err := c.Stat(ctx, name)
	if err != nil {
		return nil, pathError("getfacl", name, err)
	}
	var reply pb.AclReply
	if info.HasACL() {
		if err := c.do(ctx, "getfacl", name, "getAclStatus", &pb.PathRequest{Path: c.abs(name)}, &reply); err != nil {
			return nil, err
		}
	}
	mode := info.Mode()
	access, groupBits := []ACLEntry{{Type: ACLUser, Perm: mode >> 6 & 7}}, ACLGroup
	var defaults []ACLEntry
	for _, m := range reply.GetStatus().GetEntries() {
		if e := (ACLEntry{m.GetScope() == 1, ACLType(m.GetType()), m.GetName(), fs.FileMode(m.GetPermissions())}); e.Default {
			defaults = append(defaults, e)
		} else {
			access, groupBits = append(access, e), ACLMask
		}
	}
	return slices.Concat(access, []ACLEntry{
		{Type: groupBits, Perm: mode >> 3 & 7},
		{Type: ACLOther, Perm: mode & 7},
	}, defaults), nil
}

// SetACL replaces an ACL. It must have entries for the owner, the group and others.
func (c *Client) SetACL(ctx context.Context, name string, entries []ACLEntry) error {
	return c.changeACL(ctx, name, "setAcl", entries)
}

// ModifyACL adds or changes entries, and keeps the rest.
func (c *Client) ModifyACL(ctx context.Context, name string, entries []ACLEntry) error {
	return c.changeACL(ctx, name, "modifyAclEntries", entries)
}

// RemoveACLEntries removes entries, whatever their permissions.
func (c *Client) RemoveACLEntries(ctx context.Context, name string, entries []ACLEntry) error {
	return c.changeACL(ctx, name, "removeAclEntries", entries)
}

// RemoveDefaultACL removes a folder's default entries.
func (c *Client) RemoveDefaultACL(ctx context.Context, name string) error {
	return c.changeACL(ctx, name, "removeDefaultAcl", nil)
}

// RemoveACL removes all but the entries that the permissions imply.
func (c *Client) RemoveACL(ctx context.Context, name string) error {
	return c.changeACL(ctx, name, "removeAcl", nil)
}

func (c *Client) changeACL(ctx context.Context, name, method string, entries []ACLEntry) error {
	req := &pb.AclRequest{Path: c.abs(name)}
	for _, e := range entries {
		var scope int32
		if e.Default {
			scope = 1
		}
		req.Entries = append(req.Entries, &pb.AclEntry{
			Type:        new(int32(e.Type)),
			Scope:       &scope,
			Name:        e.Name,
			Permissions: new(int32(e.Perm & 7)),
		})
	}
	return c.do(ctx, "setfacl", name, method, req, nil)
}
