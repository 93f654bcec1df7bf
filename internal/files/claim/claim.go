// Package claim says whose a folder is while a job writes it.
//
// A job that has claimed a folder keeps, below it,
//
//	_temporary/<job>_<master>/_TOKEN   empty; whoever has it in its own folder is the owner
//	_temporary/<job>_<master>/_OWNER   where the job runs, so that others can tell whether it lives
//
// A new master takes the claim by renaming its predecessor's folder, after which
// every rename of the old one fails. A writer that outlives its master can make
// that folder again, but never the token. In an object store a claim is a [Lock].
package claim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// The names that a claim uses.
const (
	Temporary = "_temporary"
	Token     = "_TOKEN"
	OwnerFile = "_OWNER"
	Success   = "_SUCCESS"
)

// ErrLost is matched by the errors for a claim that is no longer ours.
var ErrLost = errors.New("it was removed or taken over while the job ran")

// An Owner is the job that holds a claim.
type Owner struct {
	Job     string    `json:"job"`
	User    string    `json:"user,omitempty"`
	Cluster string    `json:"cluster,omitempty"` // the ResourceManagers of a job on YARN
	Claimed time.Time `json:"claimed,omitzero"`
	Host    string    `json:"host,omitempty"` // the rest is for a local job
	PID     int       `json:"pid,omitempty"`
	Boot    string    `json:"boot,omitempty"`      // tells a host's boots apart
	Space   string    `json:"namespace,omitempty"` // in which PID counts
	Started string    `json:"started,omitempty"`   // tells processes with one PID apart
}

// Overdue reports whether a job on YARN has had the time to be submitted, which its
// client does only after the claim.
func (o Owner) Overdue() bool { return !o.Claimed.IsZero() && time.Since(o.Claimed) > time.Hour }

func (o Owner) String() string {
	switch {
	case o.PID != 0:
		return fmt.Sprintf("%s (process %d on %s)", o.Job, o.PID, o.Host)
	case o.User != "":
		return fmt.Sprintf("%s (of user %s)", o.Job, o.User)
	}
	return o.Job
}

// Folder returns the name of a master's folder. The job's client is master 0.
func Folder(job string, master int) string { return job + "_" + strconv.Itoa(master) }

// parse undoes Folder.
func parse(name string) (job string, master int, ok bool) {
	i := strings.LastIndex(name, "_")
	master, err := strconv.Atoi(name[i+1:])
	return name[:max(i, 0)], master, i > 0 && err == nil
}

// A Claim is a token that was found.
type Claim struct {
	Folder string // that holds it
	Owner  Owner
}

// Job returns the job whose master has a folder of that name.
func Job(folder string) (job string, ok bool) {
	job, _, ok = parse(folder)
	return job, ok
}

// Find returns the claim on dir, or nil if there is none.
func Find(ctx context.Context, ns *fsys.Namespace, dir string) (*Claim, error) {
	var last []string
	for {
		folders, err := masters(ctx, ns, fsys.Join(dir, Temporary))
		// A takeover between the listing and the look inside changes the listing.
		if err != nil || slices.Equal(folders, last) {
			return nil, err
		}
		for _, name := range folders {
			folder := fsys.Join(dir, Temporary, name)
			held, err := Exists(ctx, ns, fsys.Join(folder, Token))
			if err != nil {
				return nil, err
			}
			if held {
				job, _, _ := parse(name)
				return &Claim{folder, ReadOwner(ctx, ns, folder, job)}, nil
			}
		}
		last = folders
	}
}

// ReadOwner returns the owner that a job's folder names. It falls back on the job's name,
// which is enough for a message.
func ReadOwner(ctx context.Context, ns *fsys.Namespace, folder, job string) Owner {
	var owner Owner
	data, err := ns.ReadFile(ctx, fsys.Join(folder, OwnerFile))
	if err != nil || json.Unmarshal(data, &owner) != nil {
		return Owner{Job: job}
	}
	return owner
}

// masters returns the names in dir that could be masters' folders.
func masters(ctx context.Context, ns *fsys.Namespace, dir string) ([]string, error) {
	entries, err := ns.List(ctx, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if _, _, ok := parse(e.Name()); ok && e.IsDir {
			names = append(names, e.Name())
		}
	}
	return names, nil
}

// Earlier returns the folders in dir of a job's masters up to that one.
func Earlier(ctx context.Context, ns *fsys.Namespace, dir, job string, master int) ([]string, error) {
	names, err := masters(ctx, ns, dir)
	var folders []string
	for _, name := range names {
		if owner, number, _ := parse(name); owner == job && number <= master {
			folders = append(folders, fsys.Join(dir, name))
		}
	}
	return folders, err
}

// Take makes the folder in dir that holds a job's token that of the given
// master. It returns ErrLost if a later master has the token, or nobody does.
func Take(ctx context.Context, ns *fsys.Namespace, dir, job string, master int) error {
	own := fsys.Join(dir, Folder(job, master))
	var last []string
	for {
		folders, err := Earlier(ctx, ns, dir, job, master)
		if err != nil {
			return err
		}
		if slices.Equal(folders, last) {
			return ErrLost
		}
		for _, folder := range folders {
			held, err := Exists(ctx, ns, fsys.Join(folder, Token))
			switch {
			case err != nil:
				return err
			case !held:
			case folder == own:
				return nil
			default:
				// If the folder has gone since, another master was quicker.
				if err := ns.Rename(ctx, folder, own); !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
		}
		last = folders
	}
}

// Hold returns ErrLost unless folder has the token.
func Hold(ctx context.Context, ns *fsys.Namespace, folder string) error {
	held, err := Exists(ctx, ns, fsys.Join(folder, Token))
	if err == nil && !held {
		return ErrLost
	}
	return err
}

// Exists reports whether there is a file or folder of that name.
func Exists(ctx context.Context, ns *fsys.Namespace, name string) (bool, error) {
	_, err := ns.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func unfinished(ctx context.Context, ns *fsys.Namespace, dir string) (*Claim, error) {
	if bucket, path, _ := s3.Of(ctx, ns, dir); bucket != nil { // or Find reports the error
		return lockedBy(ctx, bucket, path)
	}
	return Find(ctx, ns, dir)
}

// RefuseUnfinished returns an error if a job is writing dir, or left it unfinished.
func RefuseUnfinished(ctx context.Context, ns *fsys.Namespace, dir string) error {
	c, err := unfinished(ctx, ns, dir)
	if err != nil || c == nil {
		return err
	}
	return fmt.Errorf("input folder %s is not complete: %s is writing it, or left it unfinished; "+
		"wait for that job, or run it again", dir, c.Owner)
}

// ListFinished lists a folder that has had a claim, or fails as RefuseUnfinished does. A commit
// may end between a listing and the look at its claim, so it lists until two agree.
func ListFinished(ctx context.Context, ns *fsys.Namespace, dir string) ([]fsys.Info, error) {
	same := func(a, b fsys.Info) bool { return a.Path == b.Path && a.ID == b.ID }
	entries, err := ns.List(ctx, dir)
	for tries := 0; err == nil; tries++ {
		if err := RefuseUnfinished(ctx, ns, dir); err != nil {
			return nil, err
		}
		before := entries
		entries, err = ns.List(ctx, dir)
		if err == nil && (slices.EqualFunc(before, entries, same) || tries == 3) { // other tools may never rest
			return entries, nil
		}
	}
	return nil, err
}
