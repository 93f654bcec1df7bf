// Package credstore finds passwords as Hadoop's Configuration.getPassword does: in
// the stores that "hadoop credential create" writes, and then in the configuration.
package credstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
)

// Password returns the secret that a key names, or "" if there is none.
func Password(ctx context.Context, c *conf.Config, key string) (string, error) {
	for _, provider := range settings.CredentialProviders.Get(c) {
		secret, found, err := lookUp(ctx, c, provider, key)
		if err != nil {
			return "", fmt.Errorf("look for %s in %s (%s): %w", key, provider, settings.CredentialProviders.Key, err)
		}
		if found {
			return secret, nil
		}
	}
	if !settings.ClearTextPasswords.Get(c) {
		return "", nil
	}
	return c.Get(key, ""), nil
}

func lookUp(ctx context.Context, c *conf.Config, provider, key string) (secret string, found bool, err error) {
	uri, err := url.Parse(provider)
	if err != nil {
		return "", false, err
	}
	switch uri.Scheme {
	case "jceks", "localjceks":
	case "user":
		id, err := auth.Current(c)
		if err != nil {
			return "", false, err
		}
		secret, found := id.Credentials.Secrets[key]
		return string(secret), found, nil
	default:
		return "", false, errors.New("gomr reads only the providers jceks, localjceks and user")
	}
	store, err := readStore(ctx, c, uri)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(store) == 0 { // Hadoop takes those for empty stores
		return "", false, nil
	}
	if err != nil {
		return "", false, err
	}
	password, err := storePassword(c)
	if err != nil {
		return "", false, err
	}
	return findSecret(store, password, key)
}

func readStore(ctx context.Context, c *conf.Config, provider *url.URL) ([]byte, error) {
	c = c.Clone()
	c.Unset(settings.CredentialProviders.Key) // the file system may want a password of its own
	ns := fsys.New(c)
	defer ns.Close()
	return ns.ReadFile(ctx, nestedPath(provider))
}

// nestedPath returns the file that a provider's URI names:
//
//	jceks://hdfs@nn:8020/a  hdfs://nn:8020/a
//	jceks://file/a          file:/a
//	jceks:///a              /a
func nestedPath(provider *url.URL) string {
	switch {
	case provider.User != nil:
		return provider.User.Username() + "://" + provider.Host + provider.Path
	case provider.Host != "":
		return provider.Host + ":" + provider.Path
	}
	return provider.Path
}

func storePassword(c *conf.Config) (string, error) {
	if password, ok := os.LookupEnv("HADOOP_CREDSTORE_PASSWORD"); ok {
		return password, nil
	}
	name := settings.CredentialPasswordFile.Get(c)
	if name == "" {
		return "none", nil
	}
	if !filepath.IsAbs(name) { // Hadoop looks on its class path
		name = filepath.Join(os.Getenv("HADOOP_CONF_DIR"), name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w", settings.CredentialPasswordFile.Key, err)
	}
	return strings.TrimSpace(string(text)), nil
}
