// Package auth works out who this process is to a Hadoop cluster, and holds its tokens.
package auth

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/user"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/kerberos"
	"github.com/gomr-project/gomr/security"
)

// An Identity is a user and the means of proving it. It is safe for concurrent use.
type Identity struct {
	// User is the short name that files and applications will belong to.
	User string
	// RealUser is who acts on User's behalf under HADOOP_PROXY_USER, and otherwise empty.
	RealUser string
	// Secure is whether the cluster is Kerberized.
	Secure bool
	// Credentials are what the process was given. They must not be changed.
	Credentials *security.Credentials

	login func() (*kerberos.Login, error)
}

// InContainer reports whether YARN started this process.
func InContainer() bool { return os.Getenv("CONTAINER_ID") != "" }

// Current returns the identity that a configuration and the environment give, by Hadoop's rules.
func Current(c *conf.Config) (*Identity, error) {
	if err := settings.Security.Check(c); err != nil { // every client of a cluster begins here
		return nil, err
	}
	creds, err := loadCredentials(c)
	if err != nil {
		return nil, err
	}
	id := &Identity{Credentials: creds, login: sync.OnceValues(func() (*kerberos.Login, error) { return login(c) })}

	id.Secure = settings.Authentication.Get(c) == "kerberos"
	if id.Secure {
		id.User, err = id.secureUser(c)
	} else {
		id.User, err = simpleUser()
	}
	if err != nil {
		return nil, err
	}
	if proxy := os.Getenv("HADOOP_PROXY_USER"); proxy != "" {
		id.User, id.RealUser = proxy, id.User
	}
	return id, nil
}

// Kerberos returns the process's Kerberos login, or why it has none.
func (id *Identity) Kerberos() (*kerberos.Login, error) { return id.login() }

// containerUser returns the owner of the application that this process runs in, if
// any. The account that it runs under may be the NodeManager's.
func containerUser() string {
	if !InContainer() {
		return ""
	}
	return os.Getenv("USER")
}

func simpleUser() (string, error) {
	if name := cmp.Or(os.Getenv("HADOOP_USER_NAME"), containerUser()); name != "" {
		return name, nil
	}
	u, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot tell who you are, so set HADOOP_USER_NAME: %w", err)
	}
	return u.Username[strings.LastIndex(u.Username, `\`)+1:], nil // Windows puts the domain first
}

func (id *Identity) secureUser(c *conf.Config) (string, error) {
	if name := containerUser(); name != "" && len(id.Credentials.Tokens) > 0 {
		return name, nil
	}
	rules := settings.AuthToLocal.Get(c)
	l, err := id.Kerberos()
	if err == nil {
		return shortName(l.Principal(), rules, l.DefaultRealm())
	}
	for _, kind := range []string{KindHDFS, KindRM} {
		if t := id.Token(kind); t != nil {
			_, realm, _ := strings.Cut(owner(*t), "@")
			return shortName(owner(*t), rules, realm)
		}
	}
	return "", err
}

func login(c *conf.Config) (*kerberos.Login, error) {
	keytab := cmp.Or(settings.Keytab.Get(c), os.Getenv("KRB5KEYTAB"))
	principal := cmp.Or(settings.Principal.Get(c), os.Getenv("KRB5PRINCIPAL"))
	if strings.Contains(principal, hostPattern) {
		host, err := os.Hostname()
		if err != nil {
			return nil, err
		}
		principal = ServerPrincipal(principal, host)
	}
	if keytab != "" {
		return kerberos.FromKeytab(keytab, principal)
	}
	l, err := kerberos.FromCache()
	if err != nil {
		return nil, err
	}
	if principal != "" && !l.Is(principal) {
		return nil, fmt.Errorf("the Kerberos ticket is for %s, not %s: run `kinit %[2]s`, or set gomr.kerberos.keytab",
			l.Principal(), principal)
	}
	return l, nil
}

func loadCredentials(c *conf.Config) (*security.Credentials, error) {
	creds := new(security.Credentials)
	fromEnv := func(name string) []string {
		return strings.FieldsFunc(os.Getenv(name), func(r rune) bool { return r == ',' })
	}
	files := append(settings.TokenFiles.Get(c), fromEnv("HADOOP_TOKEN_FILE_LOCATION")...)
	if path := settings.CredentialsFile.Get(c); path != "" && !InContainer() {
		// a container was given its contents
		if u, err := url.Parse(path); err == nil && u.Scheme == "file" { // as -tokenCacheFile records it
			path = u.Path
		}
		files = append([]string{path}, files...)
	}
	for _, path := range files {
		file, err := os.ReadFile(strings.TrimSpace(path))
		if err == nil {
			err = creds.UnmarshalBinary(file)
		}
		if err != nil {
			return nil, fmt.Errorf("token file %s: %w", path, err)
		}
	}
	for _, text := range fromEnv("HADOOP_TOKEN") {
		t, err := ParseURLString(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("HADOOP_TOKEN: %w", err)
		}
		creds.Add(t)
	}
	return creds, nil
}
