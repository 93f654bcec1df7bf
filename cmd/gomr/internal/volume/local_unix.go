//go:build linux || darwin

package volume

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gomr-project/gomr/hdfs"
)

// accountNames spares reading /etc/passwd for each file. Its keys are "u0", "g0" and so on.
var accountNames sync.Map

func accountName(kind string, id uint32, lookup func(string) (string, error)) string {
	number := strconv.FormatUint(uint64(id), 10)
	if name, ok := accountNames.Load(kind + number); ok {
		return name.(string)
	}
	name, err := lookup(number)
	if err != nil {
		name = number
	}
	accountNames.Store(kind+number, name)
	return name
}

func addSystemInfo(i *Info, name string) {
	var st unix.Stat_t
	if unix.Stat(name, &st) != nil {
		return
	}
	i.Accessed = time.Unix(st.Atim.Unix())
	i.Owner = accountName("u", st.Uid, func(id string) (string, error) {
		u, err := user.LookupId(id)
		if err != nil {
			return "", err
		}
		return u.Username, nil
	})
	i.Group = accountName("g", st.Gid, func(id string) (string, error) {
		g, err := user.LookupGroupId(id)
		if err != nil {
			return "", err
		}
		return g.Name, nil
	})
}

func (Local) Chown(_ context.Context, name, owner, group string) error {
	if u, err := user.Lookup(owner); err == nil {
		owner = u.Uid
	}
	if g, err := user.LookupGroup(group); err == nil {
		group = g.Gid
	}
	ids := [2]int{-1, -1}
	for i, account := range []string{owner, group} {
		var err error
		if account == "" {
			continue
		} else if ids[i], err = strconv.Atoi(account); err != nil {
			return fmt.Errorf("chown %s: this machine has no user or group %s", name, account)
		}
	}
	return os.Chown(name, ids[0], ids[1])
}

func (Local) Access(_ context.Context, name string, mode fs.FileMode) error {
	return unix.Access(name, uint32(mode))
}

func (Local) Capacity(context.Context) (hdfs.Capacity, error) {
	var st unix.Statfs_t
	err := unix.Statfs("/", &st)
	size := func(blocks uint64) int64 { return int64(blocks) * int64(st.Bsize) } //nolint:unconvert // its type varies
	return hdfs.Capacity{Total: size(st.Blocks), Used: size(st.Blocks - st.Bfree), Free: size(st.Bfree)}, err
}
