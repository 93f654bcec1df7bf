package auth

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

const hostPattern = "_HOST"

// ServerPrincipal fills in the _HOST of a configured principal.
func ServerPrincipal(configured, host string) string {
	if !strings.Contains(configured, "/"+hostPattern) {
		return configured
	}
	return strings.Replace(configured, hostPattern, CanonicalHost(host), 1)
}

// CanonicalHost returns the name that host's address resolves back to, in
// lower case, as Java's getCanonicalHostName does. If there is none it returns host.
func CanonicalHost(host string) string {
	if ip := resolve(host); ip != "" {
		if names, _ := net.LookupAddr(ip); len(names) > 0 {
			host = strings.TrimSuffix(names[0], ".")
		}
	}
	return strings.ToLower(host)
}

// resolve returns host's first address, by preference an IPv4 one as in Java, or "".
func resolve(host string) string {
	ips, _ := net.LookupHost(host)
	if i := slices.IndexFunc(ips, func(s string) bool { ip, _ := netip.ParseAddr(s); return ip.Is4() }); i >= 0 {
		return ips[i]
	} else if len(ips) > 0 {
		return ips[0]
	}
	return ""
}

// Services returns the names that a token for host:port may bear. A new token takes the first.
func Services(c *conf.Config, addr string) []string {
	byName := strings.ToLower(addr)
	host, port, _ := net.SplitHostPort(addr)
	ip := resolve(host)
	switch {
	case ip == "":
		return []string{byName}
	case settings.TokensUseIP.Get(c):
		return []string{ip + ":" + port, byName}
	default:
		return []string{byName, ip + ":" + port}
	}
}

var (
	nameRule = regexp.MustCompile(
		`^\s*(?:DEFAULT|RULE:\[(\d+):([^\]]*)\](?:\(([^)]*)\))?(?:s/([^/]*)/([^/]*)/(g)?)?)/?(L)?`)
	parameter = regexp.MustCompile(`\$(\d+)`)
)

// shortName applies the rules of hadoop.security.auth_to_local to a principal.
//
//	RULE:[2:$1@$0](nn@.*)s/.*/hdfs/L
//
// takes principals of two components, formats them ($0 is the realm), and if the
// result matches the pattern, substitutes and lower-cases it. Where no rule
// applies the result is the first component: the servers have the last word.
func shortName(principal, rules, defaultRealm string) (string, error) {
	name, realm, _ := strings.Cut(principal, "@")
	if realm == "" {
		return name, nil
	}
	params := append([]string{realm}, strings.Split(name, "/")...)
	for strings.TrimSpace(rules) != "" {
		m := nameRule.FindStringSubmatch(rules)
		if m == nil {
			return "", fmt.Errorf("hadoop.security.auth_to_local: invalid rule %q", strings.Fields(rules)[0])
		}
		rules = rules[len(m[0]):]
		count, format, match, from, to, global, lower := m[1], m[2], m[3], m[4], m[5], m[6] != "", m[7] != ""
		if count == "" && realm == defaultRealm {
			break
		}
		if count != strconv.Itoa(len(params)-1) {
			continue
		}
		short := parameter.ReplaceAllStringFunc(format, func(p string) string {
			if i, err := strconv.Atoi(p[1:]); err == nil && i < len(params) {
				return params[i]
			}
			return p
		})
		if match != "" {
			if ok, err := regexp.MatchString("^(?:"+match+")$", short); err != nil {
				return "", fmt.Errorf("hadoop.security.auth_to_local: %w", err)
			} else if !ok {
				continue
			}
		}
		if from != "" {
			re, err := regexp.Compile(from)
			if err != nil {
				return "", fmt.Errorf("hadoop.security.auth_to_local: %w", err)
			}
			to = parameter.ReplaceAllString(to, "$${$1}")
			if global {
				short = re.ReplaceAllString(short, to)
			} else if at := re.FindStringSubmatchIndex(short); at != nil {
				short = short[:at[0]] + string(re.ExpandString(nil, to, short, at)) + short[at[1]:]
			}
		}
		if lower {
			short = strings.ToLower(short)
		}
		return short, nil
	}
	return params[1], nil
}
