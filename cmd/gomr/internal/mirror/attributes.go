package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/files/s3"
)

// Attributes are what can be preserved. A zero field is unknown, or is not to be set.
type Attributes struct {
	Time         time.Time
	Mode         fs.FileMode
	HasMode      bool
	Owner, Group string
}

const modeBits = fs.ModePerm | fs.ModeSticky

// An object keeps them as metadata. The time is in seconds since 1970 with a fraction, and the mode in octal.
const (
	timeName  = "Mtime"
	modeName  = "Mode"
	ownerName = "Owner"
	groupName = "Group"

	unixSticky = 0o1000
)

func attributesOf(o s3.Object) Attributes {
	a := Attributes{Time: o.ModTime}
	seconds, fraction, _ := strings.Cut(o.Metadata[timeName], ".")
	if whole, err := strconv.ParseInt(seconds, 10, 64); err == nil {
		nanoseconds, _ := strconv.ParseInt((fraction + "000000000")[:9], 10, 64)
		a.Time = time.Unix(whole, nanoseconds)
	}
	if mode, err := strconv.ParseUint(o.Metadata[modeName], 8, 32); err == nil {
		a.Mode, a.HasMode = fs.FileMode(mode).Perm(), true
		if mode&unixSticky != 0 {
			a.Mode |= fs.ModeSticky
		}
	}
	a.Owner, _ = url.PathUnescape(o.Metadata[ownerName]) // another tool's value may mean anything
	a.Group, _ = url.PathUnescape(o.Metadata[groupName])
	return a
}

func (a Attributes) metadata() map[string]string {
	metadata := map[string]string{}
	if !a.Time.IsZero() {
		metadata[timeName] = fmt.Sprintf("%d.%09d", a.Time.Unix(), a.Time.Nanosecond())
	}
	if a.HasMode {
		mode := a.Mode.Perm()
		if a.Mode&fs.ModeSticky != 0 {
			mode |= unixSticky
		}
		metadata[modeName] = fmt.Sprintf("%o", uint32(mode))
	}
	if a.Owner != "" {
		metadata[ownerName], metadata[groupName] = url.PathEscape(a.Owner), url.PathEscape(a.Group)
	}
	return metadata
}

// of returns the attributes that the copy of a file is to have.
func (p Preserve) of(e *entry) (a Attributes) {
	if p.Times {
		a.Time = e.Time
	}
	if p.Modes {
		a.Mode, a.HasMode = e.Mode, e.HasMode
	}
	if p.Owners {
		a.Owner, a.Group = e.Owner, e.Group
	}
	return a
}

func (m *mirror) keepsMode(e *entry) bool { return e != nil && m.Preserve.of(e).HasMode }

// sameTime goes by milliseconds, which is what HDFS keeps.
func sameTime(a, b time.Time) bool { return a.UnixMilli() == b.UnixMilli() }

// without drops those of a that a file has already.
func (a Attributes) without(has Attributes) Attributes {
	if sameTime(a.Time, has.Time) {
		a.Time = time.Time{}
	}
	if has.HasMode && a.Mode == has.Mode {
		a.Mode, a.HasMode = 0, false
	}
	if a.Owner == has.Owner && a.Group == has.Group {
		a.Owner, a.Group = "", ""
	}
	return a
}

// set gives attributes to a file or folder that is in no bucket.
func (s *side) set(ctx context.Context, path string, a Attributes) error {
	if !a.Time.IsZero() {
		if err := s.Chtimes(ctx, path, time.Time{}, a.Time); err != nil {
			return err
		}
	}
	if a.HasMode {
		if err := s.Chmod(ctx, path, a.Mode); err != nil {
			return err
		}
	}
	if a.Owner != "" { // last, since the file may then be another's to change
		return s.Chown(ctx, path, a.Owner, a.Group)
	}
	return nil
}

// needsUpdate is for a file whose contents are the same on both sides.
func (m *mirror) needsUpdate(p *pair) bool {
	return p.From.Described && p.To.Described && m.Preserve.of(p.From).without(p.To.Attributes) != Attributes{}
}

// update gives such a file its source's attributes.
func (m *mirror) update(ctx context.Context, p *pair) (err error) {
	if !m.needsUpdate(p) {
		m.same.Add(1)
		return nil
	}
	wanted := m.Preserve.of(p.From)
	if b := m.to.bucket; b != nil {
		err = b.AddMetadata(ctx, m.to.object(p.Name, p.To), wanted.metadata())
	} else {
		err = m.to.set(ctx, m.to.path(p.Name), wanted.without(p.To.Attributes))
	}
	if err == nil {
		m.updated.Add(1)
		m.say("update", p.Name)
	}
	return err
}

// settleFolder gives a folder its attributes, once nothing more changes in it.
func (m *mirror) settleFolder(ctx context.Context, p *pair) error {
	wanted := m.Preserve.of(p.From)
	if m.to.bucket != nil || wanted == (Attributes{}) {
		return nil
	}
	now, err := m.to.stat(ctx, p.Name)
	if now == nil {
		return err
	}
	wanted = wanted.without(now.Attributes)
	err = m.to.set(ctx, m.to.path(p.Name), wanted)
	if errors.Is(err, fs.ErrPermission) && !wanted.HasMode && wanted.Owner == "" { // the time of a shared folder
		return nil
	}
	return err
}
