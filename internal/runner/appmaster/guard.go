package appmaster

import (
	"context"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
)

// guard admits only YARN's web proxy, which has authenticated the caller and
// names it in a cookie, and only for callers that may view the job.
func guard(c *conf.Config, owner string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user := ""
		if cookie, err := r.Cookie("proxy-user"); err == nil {
			user = cookie.Value
		}
		switch {
		case !fromProxy(r.Context(), c, r.RemoteAddr):
			http.Error(w, "Open this page through the ResourceManager: follow the application's tracking URL.",
				http.StatusForbidden)
		case !mayView(r.Context(), c, owner, user):
			http.Error(w, "You may not view this job. Its owner can add you to mapreduce.job.acl-view-job.",
				http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func fromProxy(ctx context.Context, c *conf.Config, remote string) bool {
	addrs := c.Strings("yarn.web-proxy.address")
	if len(addrs) == 0 { // it runs inside the ResourceManagers
		for key, value := range c.All() {
			for _, prefix := range []string{"hostname", "address", "webapp.address", "webapp.https.address"} {
				if strings.HasPrefix(key, "yarn.resourcemanager."+prefix) {
					addrs = append(addrs, strings.TrimSpace(value))
				}
			}
		}
	}
	ip, _, _ := net.SplitHostPort(remote)
	return slices.ContainsFunc(addrs, func(host string) bool {
		if h, _, err := net.SplitHostPort(host); err == nil {
			host = h
		}
		ips, _ := net.DefaultResolver.LookupHost(ctx, host)
		return slices.Contains(ips, ip)
	})
}

// mayView applies Hadoop's rule for a job's view ACL.
func mayView(ctx context.Context, c *conf.Config, owner, user string) bool {
	if !c.Bool("mapreduce.cluster.acls.enabled", false) || user == owner {
		return true
	}
	var groups []string
	if user != "" { // as Hadoop's default group mapping does
		out, _ := exec.CommandContext(ctx, "id", "-Gn", "--", user).Output()
		groups = strings.Fields(string(out))
	}
	for _, key := range []string{"mapreduce.job.acl-view-job", "mapreduce.cluster.administrators"} {
		acl := c.Get(key, " ")
		users, aclGroups, _ := strings.Cut(acl, " ")
		if strings.TrimSpace(acl) == "*" || user != "" && listed(users, user) || listed(aclGroups, groups...) {
			return true
		}
	}
	return false
}

func listed(list string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(list, ","), func(entry string) bool {
		return slices.Contains(names, strings.TrimSpace(entry))
	})
}
