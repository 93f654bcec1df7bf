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
	"github.com/gomr-project/gomr/security"
)

// ErrUnreachable is matched by the error of a call that no server answered.
var ErrUnreachable = rpc.ErrUnreachable

// Inherited returns a copy of the credentials that this process was started
// with, fit to pass to the containers that it starts.
func Inherited(c *conf.Config) (*security.Credentials, error) {
	id, err := auth.Current(c)
	if err != nil {
		return nil, err
	}
	return id.ForChild(), nil
}
