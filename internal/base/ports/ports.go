// Package ports listens within the ports that a firewall allows.
package ports

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

// Listen listens on the first free port of ranges such as "50000-50050,50100", or
// on any port if there are none. Errors name the setting that the ranges came from.
func Listen(setting, ranges string) (net.Listener, error) {
	if strings.TrimSpace(ranges) == "" {
		return net.Listen("tcp", ":0")
	}
	var busy error
	for r := range strings.SplitSeq(strings.Trim(ranges, ", \n\t"), ",") {
		first, last, isRange := strings.Cut(r, "-")
		if !isRange {
			last = first
		}
		lo, errLo := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
		hi, errHi := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
		if errLo != nil || errHi != nil || lo > hi {
			return nil, fmt.Errorf("%s has %q: write it as 50000-50050", setting, r)
		}
		for port := lo; port <= hi; port++ {
			l, err := net.Listen("tcp", fmt.Sprint(":", port))
			if err == nil {
				return l, nil
			}
			busy = err
		}
	}
	return nil, fmt.Errorf("no free port in %s, so widen it: %w", setting, busy)
}
