package trust

import (
	"crypto/x509"
	"encoding/asn1"
	"net"
	"regexp"
	"slices"
	"strings"
)

// accepts reports whether a certificate is a host's, by one of the rules of Hadoop's
// SSLHostnameVerifier. Java asks that only after its own check has failed.
func accepts(verifier, host string, cert *x509.Certificate) bool {
	host = strings.ToLower(host)
	switch {
	case verifier == "ALLOW_ALL", cert.VerifyHostname(host) == nil, javaAccepts(host, cert):
		return true
	case verifier == "DEFAULT_AND_LOCALHOST" && slices.Contains(localhosts, host):
		return true
	}
	return slices.ContainsFunc(names(cert, verifier == "STRICT_IE6"), func(name string) bool {
		return matches(strings.ToLower(name), host, strings.HasPrefix(verifier, "STRICT"))
	})
}

// javaAccepts is what Java's own check allows beyond Go's. A certificate without DNS names
// goes by its common name, and a * may stand for part of any label but the last: kms*.example.com.
func javaAccepts(host string, cert *x509.Certificate) bool {
	if net.ParseIP(host) != nil {
		return false
	}
	patterns := cert.DNSNames
	if len(patterns) == 0 {
		patterns = names(cert, false)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if strings.LastIndex(pattern, "*") > strings.LastIndex(pattern, ".") {
			return false
		}
		expr := strings.ReplaceAll(regexp.QuoteMeta(strings.ToLower(pattern)), `\*`, `[^.]*`)
		matched, _ := regexp.MatchString("^"+expr+"$", host) // a name that is not UTF-8 matches nothing
		return matched
	})
}

var localhosts = []string{"::1", "127.0.0.1", "localhost", "localhost.localdomain"}

// names returns a certificate's DNS names, and its first common name or all of them.
func names(cert *x509.Certificate, allCommon bool) []string {
	var common []string
	for _, attribute := range slices.Backward(cert.Subject.Names) { // as Java prints them
		if name, ok := attribute.Value.(string); ok && attribute.Type.Equal(asn1.ObjectIdentifier{2, 5, 4, 3}) {
			common = append(common, name)
		}
	}
	if !allCommon {
		common = common[:min(len(common), 1)]
	}
	return append(common, cert.DNSNames...)
}

// matches lets a wildcard stand for several labels, unless it is strict.
func matches(name, host string, strict bool) bool {
	if !strings.HasPrefix(name, "*.") || tooWide(name) {
		return name == host
	}
	return strings.HasSuffix(host, name[1:]) && (!strict || strings.Count(host, ".") == strings.Count(name, "."))
}

// tooWide reports whether a wildcard covers addresses, or a registry such as *.co.uk.
func tooWide(name string) bool {
	labels := strings.Split(name, ".")
	last := labels[len(labels)-1]
	if last == "" || last[0] >= '0' && last[0] <= '9' {
		return true
	}
	registries := strings.Fields("ac co com ed edu go gouv gov info lg ne net or org")
	return len(labels) == 3 && len(last) == 2 && slices.Contains(registries, labels[1])
}
