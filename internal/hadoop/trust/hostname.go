package trust

import (
	"crypto/x509"
	"encoding/asn1"
	"slices"
	"strings"
)

// accepts reports whether a certificate is a host's, by one of the rules of Hadoop's
// SSLHostnameVerifier. Java asks that only after its own check has failed.
func accepts(verifier, host string, cert *x509.Certificate) bool {
	host = strings.ToLower(host)
	switch {
	case verifier == "ALLOW_ALL", cert.VerifyHostname(host) == nil:
		return true
	case verifier == "DEFAULT_AND_LOCALHOST" && slices.Contains(localhosts, host):
		return true
	}
	return slices.ContainsFunc(names(cert, verifier == "STRICT_IE6"), func(name string) bool {
		return matches(strings.ToLower(name), host, strings.HasPrefix(verifier, "STRICT"))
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
