package yarn

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/security"
)

// A Launch says how to start a container.
//
// The NodeManager writes Command and Env into a bash script with no escaping,
// after replacing <LOG_DIR>, <CPS>, {{ and }}. So $VARIABLES expand, and data
// belongs in Files.
type Launch struct {
	Command     string
	Env         map[string]string
	Files       map[string]File       // by their names in the container's folder
	Credentials *security.Credentials // for $HADOOP_TOKEN_FILE_LOCATION
	ServiceData map[string][]byte     // for the NodeManager's auxiliary services
	// ViewACL and ModifyACL are "user,user group,group", or "*". A NodeManager
	// takes them from the first container it sees, so give them to every one.
	ViewACL, ModifyACL string
}

// A File is fetched into a container's folder before it starts, and is executable there.
type File struct {
	URI        string // such as hdfs://nn:8020/a/b, not percent-encoded
	Size       int64
	ModTime    time.Time // must be the file's own, to the millisecond
	Archive    bool      // unpack it, by its extension, into a folder
	Visibility Visibility
}

// Visibility says who shares a node's copy of a File.
type Visibility int

// The visibilities.
const (
	VisibleToApplication Visibility = iota
	VisibleToUser                   // the node keeps it for the user's later applications
	VisibleToAll                    // everyone must be able to read it
)

func (l *Launch) wire() (*pb.LaunchContext, error) {
	const viewApp, modifyApp = 1, 2
	m := &pb.LaunchContext{
		Command:     []string{l.Command},
		Environment: l.Env,
		ServiceData: l.ServiceData,
		Resources:   map[string]*pb.LocalResource{},
		Acls: []*pb.LaunchContext_Acl{
			{Access: viewApp, Acl: new(cmp.Or(l.ViewACL, " "))},
			{Access: modifyApp, Acl: new(cmp.Or(l.ModifyACL, " "))},
		},
	}
	var err error
	if m.Tokens, err = cmp.Or(l.Credentials, new(security.Credentials)).MarshalBinary(); err != nil {
		return nil, err
	}
	for name, f := range l.Files {
		if m.Resources[name], err = f.wire(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (f File) wire() (*pb.LocalResource, error) {
	scheme, path, _ := strings.Cut(f.URI, ":")
	if !strings.HasPrefix(path, "/") || strings.Contains(scheme, "/") {
		return nil, fmt.Errorf("container file %q is not a full URI", f.URI)
	}
	url := &pb.LocalResource_Url{Scheme: scheme, File: path, Port: new(int32(-1))}
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		authority, path, _ := strings.Cut(rest, "/")
		url.Host, url.File = authority, "/"+path
		if host, port, err := net.SplitHostPort(authority); err == nil {
			n, err := strconv.ParseUint(port, 10, 16)
			if err != nil {
				return nil, fmt.Errorf("container file %q has a bad port", f.URI)
			}
			url.Host, url.Port = host, new(int32(n))
		}
	}
	const archive, file, application = 1, 2, 3
	m := &pb.LocalResource{
		Url:        url,
		Size:       &f.Size,
		Timestamp:  new(f.ModTime.UnixMilli()),
		Type:       file,
		Visibility: application - int32(f.Visibility),
	}
	if f.Archive {
		m.Type = archive
	}
	return m, nil
}
