package conf

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	secretsKey  = "hadoop.security.sensitive-config-keys"
	redactedKey = "mapreduce.job.redacted-properties"
	redacted    = "<redacted>"
)

// secretName matches the name of a setting, variable, option or URL parameter that holds a secret: what Hadoop 3.4
// hides by default, and the usual words.
var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`secret|passw(or)?d|passphrase|pwd$|username$|token$|credentials?$|authorization$|cookie$|signature$`,
		`(^|[^a-z]|store|key|db)pass$|(^|[^a-z])(pw|sig|sas)$|(api|access|account|private|encryption|auth)[._-]?key`,
		`fs.s3a.*(encryption.algorithm|session.key)|fs.(azure|adl).*(oauth2|\.sas\.)|fs.gs.(encryption|proxy|auth)`,
		`oauth.*token`,
		secretsKey,
	}, "|"))
})

// IsSecret reports whether key's value must be kept out of logs and pages:
// whether it is named like a secret, by Hadoop's stock patterns or by a word
// such as "token", or matches one of hadoop.security.sensitive-config-keys.
// If one of those is not a regular
// expression that Go understands, every key is a secret.
func (c *Config) IsSecret(key string) bool {
	if secretName().MatchString(key) {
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

// Redacted returns every property as a page or a report may show it. Values are
// not expanded, which could reveal a variable of the environment.
//
// It hides the values of the keys that [Config.IsSecret] or
// mapreduce.job.redacted-properties name, the secrets inside other values, such
// as a URL's password, and the properties that any of those refer to.
func (c *Config) Redacted() map[string]string {
	shown := map[string]string{}
	hidden := c.Strings(redactedKey)
	for key, p := range c.snapshot() {
		if !p.Present {
			continue
		}
		if c.IsSecret(key) {
			hidden = append(hidden, key)
		}
		var secrets []string
		shown[key], secrets = redactInside(p.Value)
		hidden = append(hidden, references(strings.Join(secrets, " "))...)
	}
	for i := 0; i < len(hidden); i++ {
		names := currentNames()[hidden[i]]
		if names == nil {
			names = hidden[i : i+1]
		}
		for _, key := range names {
			if value, ok := shown[key]; ok && value != redacted {
				shown[key] = redacted
				raw, _ := c.Raw(key)
				hidden = append(hidden, references(raw)...)
			}
		}
	}
	return shown
}

// references returns the names of the variables in a value.
func references(value string) (names []string) {
	for {
		start, end := findVariable(value)
		if start < 0 {
			return names
		}
		names = append(names, value[start+2:end-1])
		value = value[end:]
	}
}

// embedded holds the patterns that find secrets inside a value. Workers never need them.
var embedded = sync.OnceValue(func() (p struct{ userInfo, name, end *regexp.Regexp }) {
	// As in scheme://user:SECRET@host, MySQL's user:SECRET@tcp(host) and Oracle's thin:user/SECRET@host.
	p.userInfo = regexp.MustCompile(`://[^\s:/]*:(\S+)@|[^\s:=]+:(\S+)@(?:tcp|unix)\(|:(?:thin|oci):[^\s/@]+/(\S+)@`)
	// As in NAME=, "name": and --name followed by a space.
	p.name = regexp.MustCompile(`([\w.-]+)["']?\s*[=:]\s*|(?:^|\s)(--?[\w.-]+)\s+`)
	// A secret may hold any separator, so it ends only where another assignment or option clearly begins.
	p.end = regexp.MustCompile(`[,;&\s]\s*[A-Za-z_][\w.-]*=|\s+--?[A-Za-z]`)
	return p
})

// redactInside hides the secrets in a value whose key is not one, and also returns them.
func redactInside(value string) (shown string, secrets []string) {
	for _, find := range []func(string) (start, end int){findPassword, findNamedSecret} {
		var b strings.Builder
		for {
			start, end := find(value)
			if start < 0 {
				break
			}
			secrets = append(secrets, value[start:end])
			b.WriteString(value[:start] + redacted)
			value = value[end:]
		}
		value = b.String() + value
	}
	return value, secrets
}

// findPassword returns the bounds of the first password that stands before a host, or -1, -1.
func findPassword(s string) (start, end int) {
	m := embedded().userInfo.FindStringSubmatchIndex(s)
	for i := 2; i < len(m); i += 2 {
		if m[i] >= 0 {
			return m[i], m[i+1]
		}
	}
	return -1, -1
}

// findNamedSecret returns the bounds of the first value that follows a secret's name, or -1, -1.
func findNamedSecret(s string) (start, end int) {
	for {
		m := embedded().name.FindStringSubmatchIndex(s[start:])
		if m == nil {
			return -1, -1
		}
		name := s[start+max(m[2], m[4]) : start+max(m[3], m[5])]
		start += m[1]
		if secretName().MatchString(name) || secretName().MatchString(strings.TrimPrefix(name, "-D")) {
			return start, start + secretLength(s[start:])
		}
		if m[4] >= 0 {
			start-- // the space after an option may begin the next
		}
	}
}

// secretLength returns the length of the secret that s begins with.
func secretLength(s string) int {
	var quoted int
	if s != "" && strings.Contains(`"'{`, s[:1]) {
		quoted = strings.LastIndexAny(s, `"'}`) // which errs on the side of hiding
	}
	quoted = max(quoted, 0)
	if m := embedded().end.FindStringIndex(s[quoted:]); m != nil {
		return quoted + m[0]
	}
	return len(s)
}

// quote returns key's value as an error message may show it.
func (c *Config) quote(key, value string) string {
	if c.IsSecret(key) {
		return redacted
	}
	shown, _ := redactInside(value)
	return strconv.Quote(shown)
}
