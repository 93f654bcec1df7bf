package yarn

import (
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

const (
	rmPrefix     = "yarn.resourcemanager."
	rmPrincipal  = rmPrefix + "principal"
	protocolBase = "org.apache.hadoop.yarn.api."
)

// addresses returns each ResourceManager's value of an address property.
func addresses(c *conf.Config, property, defaultPort string) ([]string, error) {
	suffixes := []string{""}
	if c.Bool(rmPrefix+"ha.enabled", false) {
		suffixes = convert(c.Strings(rmPrefix+"ha.rm-ids"), func(id string) string { return "." + id })
		if len(suffixes) == 0 {
			return nil, fmt.Errorf("%sha.enabled is true, but %[1]sha.rm-ids is empty", rmPrefix)
		}
	}
	var addrs []string
	for _, suffix := range suffixes {
		addr := strings.TrimSpace(c.Get(rmPrefix+property+suffix, c.Get(rmPrefix+"hostname"+suffix, "")))
		// Site files copied from yarn-default.xml refer to a host name that has a default there.
		addr = strings.ReplaceAll(addr, "${"+rmPrefix+"hostname}", "0.0.0.0")
		if addr == "" && suffix != "" {
			return nil, fmt.Errorf("neither %s%s%s nor %[1]shostname%[3]s is set", rmPrefix, property, suffix)
		} else if addr == "" {
			addr = "0.0.0.0"
		}
		if _, _, err := net.SplitHostPort(addr); err != nil {
			addr = net.JoinHostPort(strings.Trim(addr, "[]"), defaultPort)
		}
		addrs = append(addrs, addr)
	}
	return addrs, nil
}

func dialRM(c *conf.Config, id *auth.Identity, s rpc.Service) (*rpc.Client, error) {
	var err error
	if s.MaxWait, err = c.Duration(rmPrefix+"connect.max-wait.ms", 15*time.Minute, time.Millisecond); err != nil {
		return nil, err
	}
	if s.MaxWait < 0 { // for ever
		s.MaxWait = 1<<63 - 1
	}
	s.Name = "ResourceManager"
	return rpc.New(c, id, s)
}
