package hdfs

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/hdfs/internal/datanode"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
)

// options are the settings that a Client reads once.
type options struct {
	blockSize     int64
	replication   int
	umask         fs.FileMode
	checksum      *pb.ChecksumSpec
	socketTimeout time.Duration
	maxWait       time.Duration
	protection    *sasl.Policy
	minPipeline   int
	exclusion     time.Duration // how long a writer avoids a node that has failed
	restartWait   time.Duration
}

var checksumTypes = map[string]int32{"NULL": datanode.NoCRC, "CRC32": datanode.CRC32, "CRC32C": datanode.CRC32C}

func readOptions(c *conf.Config) (options, error) {
	if err := settings.HDFS.Check(c); err != nil {
		return options{}, err
	}
	umask, err := parseUmask(settings.Umask.Get(c))
	if err != nil {
		return options{}, err
	}
	o := options{
		blockSize:   settings.BlockSize.Get(c),
		replication: settings.Replication.Get(c),
		umask:       umask,
		checksum: &pb.ChecksumSpec{
			Type:  new(checksumTypes[settings.ChecksumType.Get(c)]),
			Chunk: uint32(settings.BytesPerChecksum.Get(c)),
		},
		socketTimeout: settings.SocketTimeout.Get(c),
		maxWait:       settings.FailoverTimeout.Get(c),
		minPipeline:   settings.MinPipeline.Get(c),
		exclusion:     settings.ExcludeNodesFor.Get(c),
	}
	if o.restartWait, err = c.Duration(settings.RestartTimeout.Key, 30*time.Second, time.Second); err != nil {
		return options{}, err
	}
	if levels := settings.TransferProtection.Get(c); len(levels) > 0 {
		policy, err := sasl.ParsePolicy(settings.TransferProtection.Key, levels)
		if err != nil {
			return options{}, err
		}
		o.protection = &policy
	}
	return o, nil
}

var symbolicUmask = regexp.MustCompile(`^([ugoa]*)([+=-])([rwx]*)$`)

// parseUmask reads an octal mask, or the permissions to keep, as in "u=rwx,g=rx,o=".
func parseUmask(s string) (fs.FileMode, error) {
	if n, err := strconv.ParseUint(s, 8, 9); err == nil {
		return fs.FileMode(n), nil
	}
	var allowed fs.FileMode
	for clause := range strings.SplitSeq(s, ",") {
		m := symbolicUmask.FindStringSubmatch(strings.TrimSpace(clause))
		if m == nil {
			return 0, fmt.Errorf("fs.permissions.umask-mode: %q is not like 022 or u=rwx,g=rx,o=", s)
		}
		var who, what fs.FileMode
		for _, r := range m[1] {
			who |= map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777}[r]
		}
		if who == 0 {
			who = 0o777
		}
		for _, r := range m[3] {
			what |= map[rune]fs.FileMode{'r': 0o444, 'w': 0o222, 'x': 0o111}[r]
		}
		if m[2] != "-" {
			allowed |= who & what
		}
	}
	return 0o777 &^ allowed, nil
}

// defaultAuthority returns the NameNode or nameservice in fs.defaultFS.
func defaultAuthority(c *conf.Config) (string, error) {
	uri := settings.DefaultFS.Get(c)
	scheme, rest, ok := strings.Cut(uri, "://")
	if !ok && !strings.Contains(uri, "/") && uri != "local" { // the old form, host:port
		return uri, nil
	}
	if authority, _, _ := strings.Cut(rest, "/"); strings.EqualFold(scheme, "hdfs") && authority != "" {
		return authority, nil
	}
	return "", fmt.Errorf("no NameNode is named, and fs.defaultFS is %s: "+
		"set HADOOP_CONF_DIR to the cluster's client configuration", uri)
}

// nameNodes returns the addresses behind an authority, and whether it is a nameservice with failover.
func nameNodes(c *conf.Config, authority string) (addrs []string, logical bool, err error) {
	addressKey := settings.NameNodeAddress
	name := strings.TrimSuffix(authority, ":8020")
	for _, id := range c.Strings(settings.NameNodesOf + name) {
		addr := strings.TrimSpace(c.Get(addressKey+name+"."+id, ""))
		if addr == "" {
			return nil, false, fmt.Errorf("the nameservice %s lists %s, but %s%[1]s.%[2]s is not set", name, id, addressKey)
		}
		addrs = append(addrs, withPort(addr))
	}
	if c.Bool(settings.RandomOrder+"."+name, c.Bool(settings.RandomOrder, false)) {
		rand.Shuffle(len(addrs), func(i, j int) { addrs[i], addrs[j] = addrs[j], addrs[i] })
	}
	if len(addrs) > 0 {
		return addrs, true, nil
	}
	if slices.Contains(settings.Nameservices.Get(c), name) {
		authority = strings.TrimSpace(c.Get(addressKey+name, authority))
	}
	return []string{withPort(authority)}, false, nil
}

func withPort(addr string) string {
	addr = strings.TrimPrefix(addr, "hdfs://")
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return net.JoinHostPort(strings.Trim(addr, "[]"), "8020")
	}
	return addr
}
