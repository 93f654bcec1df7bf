package conf

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const secretsKey = "hadoop.security.sensitive-config-keys"

var defaultSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(secret|password|username|credential|ssl.keystore.pass)$` +
		`|fs.s3.*secret.?key|fs.s3a.*.server-side-encryption.key|fs.s3a.encryption.(algorithm|key)` +
		`|fs.azure\.account.key|oauth.*(secret|password|token)|` + secretsKey)
})

// IsSecret reports whether key's value must be kept out of logs and pages:
// whether key matches one of Hadoop's stock patterns, or one of those in
// hadoop.security.sensitive-config-keys. If one of those is not a regular
// expression that Go understands, every key is a secret.
func (c *Config) IsSecret(key string) bool {
	if defaultSecrets().MatchString(key) {
		return true
	}
	patterns, _ := c.Raw(secretsKey)
	patterns, _ = c.expand(secretsKey, patterns)
	for pattern := range strings.FieldsFuncSeq(patterns, func(r rune) bool { return r == ',' || r == '\n' }) {
		if pattern = trim(pattern); pattern == "" {
			continue
		}
		if ok, err := regexp.MatchString(pattern, key); ok || err != nil {
			return true
		}
	}
	return false
}

// quote returns key's value as an error message may show it.
func (c *Config) quote(key, value string) string {
	if c.IsSecret(key) {
		return "<redacted>"
	}
	return strconv.Quote(value)
}
