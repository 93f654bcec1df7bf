package kerberos

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"time"
)

// A KCM daemon, SSSD's or Heimdal's, keeps tickets for the user at the other end of
// a socket. Numbers are big-endian, and a name ends in a zero byte.
//
//	request  length(4) 2(1) 0(1) operation(2) arguments
//	reply    length(4) status(4) code(4) results
//
// The length of a reply does not count its status.
const (
	kcmSocket = "/var/run/.heim_org.h5l.kcm-socket"

	kcmGetPrincipal    = 8
	kcmListCredentials = 9
	kcmGetCredential   = 10
	kcmGetDefaultCache = 20

	uuidLen = 16
)

// The codes that mean that there is no such cache or entry: KRB5_CC_NOTFOUND,
// KRB5_CC_END and KRB5_FCC_NOFILE.
var kcmMissing = []int32{-1765328243, -1765328242, -1765328189}

// readKCM reads a cache, or the user's default one if the name is empty.
func readKCM(socket, name string) ([]byte, error) {
	conn, err := net.DialTimeout("unix", socket, kdcTimeout)
	if err != nil {
		return nil, fmt.Errorf("no KCM daemon answers: %v", err) //nolint:errorlint // It is not the cache that is missing.
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		return nil, err
	}
	cache := []byte(name + "\x00")
	if name == "" {
		if cache, err = callKCM(conn, kcmGetDefaultCache); err != nil {
			return nil, err
		}
	}
	principal, err := callKCM(conn, kcmGetPrincipal, cache)
	if err != nil {
		return nil, err
	}
	if len(principal) == 0 {
		return nil, fs.ErrNotExist
	}
	uuids, err := callKCM(conn, kcmListCredentials, cache)
	if err != nil {
		return nil, err
	}
	var creds [][]byte
	for uuid := range slices.Chunk(uuids, uuidLen) {
		cred, err := callKCM(conn, kcmGetCredential, cache, uuid)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may have been removed meanwhile
			return nil, err
		}
		creds = append(creds, cred)
	}
	return cacheFile(principal, creds), nil
}

func callKCM(conn net.Conn, operation byte, args ...[]byte) ([]byte, error) {
	if err := writeSized(conn, append([]byte{2, 0, 0, operation}, bytes.Join(args, nil)...)); err != nil {
		return nil, err
	}
	var head struct {
		Length uint32
		Status int32
	}
	if err := binary.Read(conn, binary.BigEndian, &head); err != nil {
		return nil, err
	}
	reply, err := readSized(conn, head.Length)
	if err != nil {
		return nil, err
	}
	code := head.Status
	if code == 0 && len(reply) >= 4 {
		code, reply = int32(binary.BigEndian.Uint32(reply)), reply[4:]
	}
	switch {
	case code == 0:
		return reply, nil
	case slices.Contains(kcmMissing, code):
		return nil, fs.ErrNotExist
	}
	return nil, fmt.Errorf("the KCM daemon refused with code %d", code)
}
