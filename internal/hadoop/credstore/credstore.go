// Package credstore finds passwords as Hadoop's Configuration.getPassword does: in
// the stores that "hadoop credential create" writes, and then in the configuration.
package credstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	scheme, rest, _ := strings.Cut(provider, "://")
	switch scheme {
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
	store, err := readStore(ctx, c, rest)
	if errors.Is(err, fs.ErrNotExist) { // Hadoop takes that for an empty store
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

// readStore reads a file whose URI is nested in a provider's: file/a/b, or hdfs@host:port/a/b.
func readStore(ctx context.Context, c *conf.Config, nested string) ([]byte, error) {
	authority, path, _ := strings.Cut(nested, "/")
	scheme, host, _ := strings.Cut(authority, "@")
	c = c.Clone()
	c.Unset(settings.CredentialProviders.Key) // the file system may want a password of its own
	ns := fsys.New(c)
	defer ns.Close()
	if host == "" {
		return ns.ReadFile(ctx, scheme+":/"+path)
	}
	return ns.ReadFile(ctx, scheme+"://"+host+"/"+path)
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
