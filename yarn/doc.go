// Package yarn is a client for Hadoop YARN.
//
// A [Client] submits and watches applications, and reads their logs. Inside an
// application, a [Master] asks for containers and starts them. Both take the
// cluster's addresses and security from a Hadoop configuration, follow a
// ResourceManager that fails over, and work with Hadoop 2.10 and later.
//
// The error for an application that the ResourceManager does not know matches
// [io/fs.ErrNotExist], and that for a refusal matches [io/fs.ErrPermission].
package yarn

import (
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// A Token lets its holder act as a user towards one service. It prints without
// its password.
//
//	struct {
//		Identifier, Password []byte
//		Kind, Service        string
//	}
type Token = auth.Token

// Credentials are the tokens and secrets that travel to a container. The zero
// value is empty, and they print without their contents.
//
//	struct {
//		Tokens  map[string]Token  // by alias
//		Secrets map[string][]byte // by alias
//	}
//
// The methods Add(...Token) and SetSecret(alias, secret) fill them in.
// MarshalBinary and UnmarshalBinary use the format of Hadoop's token files.
type Credentials = auth.Credentials

// A RemoteError is an exception that a server threw. Errors hold a pointer to one.
//
//	struct {
//		Class   string // the Java class's full name
//		Message string // without the stack trace
//	}
type RemoteError = rpc.RemoteError

// ErrUnreachable is matched by the error of a call that no server answered.
var ErrUnreachable = rpc.ErrUnreachable

// Inherited returns a copy of the credentials that this process was started
// with, fit to pass to the containers that it starts.
func Inherited(c *conf.Config) (*Credentials, error) {
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	return id.ForChild(), nil
}
