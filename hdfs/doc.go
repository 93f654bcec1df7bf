// Package hdfs is a client for the Hadoop Distributed File System.
//
// A [Client] reads like package os, and [Client.FS] like package io/fs. It takes
// its addresses and security from a Hadoop configuration: high availability,
// Kerberos, delegation tokens, wire encryption, erasure coding and encryption
// zones need no code.
//
// A name is a slash-separated path on the client's file system, not a URI. A
// relative one starts at the user's home folder.
//
// Errors are [io/fs.PathError] values, or [os.LinkError] from renames. They match
// [io/fs.ErrNotExist], ErrExist and ErrPermission, and syscall's ENOTDIR, EISDIR,
// ENOTEMPTY, EDQUOT, EBUSY (another client is writing the file) and EROFS (safe
// mode). Their text has the NameNode's own words.
package hdfs

import (
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// ErrUnreachable is matched by the error of a call that no server answered.
var ErrUnreachable = rpc.ErrUnreachable
