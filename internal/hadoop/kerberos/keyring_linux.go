package kerberos

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// readKeyring reads a cache from the kernel, where MIT keeps it so:
//
//	anchor                   the user's persistent keyring, or the session's, ...
//	  _krb, or _krb_NAME     a collection of caches
//	    krb_ccache:primary   version(4) length(4) the name of the default cache
//	    CACHE
//	      __krb5_princ__     its owner
//	      SERVICE            a credential
//
// The name is ANCHOR:NAME[:CACHE], where the persistent anchor's NAME is a user ID.
// A NAME alone is in the session's keyring.
func readKeyring(name string) ([]byte, error) {
	// The right to read a persistent keyring comes from linking it to one of the thread's.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cache, err := findCache(name)
	if errors.Is(err, unix.ENOKEY) || errors.Is(err, unix.EKEYEXPIRED) {
		return nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	keys, err := readKey(cache)
	if err != nil {
		return nil, err
	}
	var principal []byte
	var creds [][]byte
	for id := range slices.Chunk(keys, 4) {
		key := int(int32(binary.NativeEndian.Uint32(id)))
		about, aboutErr := unix.KeyctlString(unix.KEYCTL_DESCRIBE, key)
		payload, err := readKey(key)
		switch {
		case aboutErr != nil || err != nil: // it has expired
		case strings.HasSuffix(about, ";__krb5_princ__"):
			principal = payload
		case !strings.HasSuffix(about, ";__krb5_time_offsets__"):
			creds = append(creds, payload)
		}
	}
	if principal == nil {
		return nil, fs.ErrNotExist
	}
	return cacheFile(principal, creds), nil
}

func findCache(name string) (int, error) {
	kind, rest, ok := strings.Cut(name, ":")
	first := "tkt"
	if !ok {
		kind, rest, first = "session", name, name
	}
	collectionName, cache, _ := strings.Cut(rest, ":")
	collection, err := findCollection(kind, collectionName)
	if err != nil {
		return 0, err
	}
	if cache == "" {
		cache = cmp.Or(primaryName(collection), first)
	}
	return unix.KeyctlSearch(collection, "keyring", cache, 0)
}

func findCollection(kind, name string) (int, error) {
	switch kind {
	case "session", "legacy":
		return unix.KeyctlSearch(unix.KEY_SPEC_SESSION_KEYRING, "keyring", "_krb_"+name, 0)
	case "user":
		return unix.KeyctlSearch(unix.KEY_SPEC_USER_KEYRING, "keyring", "_krb_"+name, unix.KEY_SPEC_PROCESS_KEYRING)
	case "persistent":
		uid, err := strconv.Atoi(cmp.Or(name, strconv.Itoa(os.Geteuid())))
		if err != nil {
			return 0, fmt.Errorf("%q is not a user ID", name)
		}
		anchor, err := unix.KeyctlInt(unix.KEYCTL_GET_PERSISTENT, uid, unix.KEY_SPEC_PROCESS_KEYRING, 0, 0)
		if errors.Is(err, unix.ENOTSUP) && uid == os.Getuid() { // a kernel without them
			anchor, err = unix.KEY_SPEC_USER_KEYRING, nil
		}
		if err != nil {
			return 0, err
		}
		return unix.KeyctlSearch(anchor, "keyring", "_krb", unix.KEY_SPEC_PROCESS_KEYRING)
	}
	return 0, fmt.Errorf("a %s keyring cannot be read by another program", kind)
}

// primaryName returns the name of a collection's default cache, or "".
func primaryName(collection int) string {
	key, err := unix.KeyctlSearch(collection, "user", "krb_ccache:primary", 0)
	if err != nil {
		return ""
	}
	payload, _ := readKey(key)
	return string(payload[min(8, len(payload)):])
}

func readKey(key int) ([]byte, error) {
	var payload []byte
	for {
		size, err := unix.KeyctlBuffer(unix.KEYCTL_READ, key, payload, 0)
		if err != nil {
			return nil, err
		}
		if size <= len(payload) {
			return payload[:size], nil
		}
		payload = make([]byte, size)
	}
}
