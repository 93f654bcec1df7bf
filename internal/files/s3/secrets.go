package s3

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/credstore"
)

// secrets are the settings of a bucket that S3A reads as passwords.
type secrets struct {
	AccessKey, SecretKey, SessionToken string
	Encryption, EncryptionKey          string
	ProxyUser, ProxyPassword           string

	// FromClient says that the keys are those that the job's client found, wherever that was.
	FromClient bool
}

// A secretSetting is a field of secrets, and its keys after "fs.s3a.", the newest first.
type secretSetting struct {
	value *string
	names []string
}

func (s *secrets) settings() []secretSetting {
	return []secretSetting{
		{&s.AccessKey, []string{"access.key"}},
		{&s.SecretKey, []string{"secret.key"}},
		{&s.SessionToken, []string{"session.token"}},
		{&s.Encryption, []string{"encryption.algorithm", "server-side-encryption-algorithm"}},
		{&s.EncryptionKey, []string{"encryption.key", "server-side-encryption.key"}},
		{&s.ProxyUser, []string{"proxy.username"}},
		{&s.ProxyPassword, []string{"proxy.password"}},
	}
}

// bucketAlias begins the name of a bucket's secrets among a container's credentials.
const bucketAlias = "gomr.s3."

// readSecrets takes a container's secrets from its credentials. Otherwise it looks as S3A
// does: for the bucket's key before the general one, each in the credential providers and
// then in the settings.
func readSecrets(ctx context.Context, general, own *conf.Config, bucket string) (s secrets, err error) {
	c := general.Clone()
	if auth.InContainer() {
		id, err := auth.Current(c)
		if err != nil {
			return s, err
		}
		if data, ok := id.Credentials.Secrets[bucketAlias+bucket]; ok {
			return s, json.Unmarshal(data, &s)
		}
		for key, value := range id.Credentials.Secrets {
			if _, set := c.Raw(key); isSecretKey(key) && !set {
				c.SetLiteral(key, string(value))
			}
		}
	}
	providers := slices.Concat(settings.S3CredentialProviders.Get(own), settings.CredentialProviders.Get(c))
	providers = slices.DeleteFunc(providers, func(p string) bool { return strings.Contains(p, "://s3") }) // it needs keys
	settings.CredentialProviders.Set(c, providers)
	c.Unset(settings.S3CredentialProviders.Key)
	for _, setting := range s.settings() {
		if *setting.value, err = password(ctx, c, bucket, setting.names); err != nil {
			return s, err
		}
	}
	return s, nil
}

func password(ctx context.Context, c *conf.Config, bucket string, names []string) (string, error) {
	for _, prefix := range []string{settings.S3BucketPrefix + bucket + ".", keyPrefix} {
		for _, name := range names {
			value, err := credstore.Password(ctx, c, prefix+name)
			if value = strings.TrimSpace(value); value != "" || err != nil {
				return value, err
			}
		}
	}
	return "", nil
}

func isSecretKey(key string) bool {
	suffixes := []string{".access.key", ".secret.key", ".session.token", "encryption.key", ".proxy.password"}
	return strings.HasPrefix(key, keyPrefix) &&
		slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) })
}

// Secrets returns what a job's containers need among their credentials, by alias: the
// secrets of each bucket that ns has used, and those that c has for other buckets.
// The keys of the machine's role stay behind, since each node has a role of its own.
func Secrets(ctx context.Context, c *conf.Config, ns *fsys.Namespace) (map[string][]byte, error) {
	all := map[string][]byte{}
	for key, value := range c.All() {
		if isSecretKey(key) {
			all[key] = []byte(value)
		}
	}
	for _, root := range hook.Get(ns)() {
		f, _, _ := ns.Resolve(ctx, root) // it is open already
		b, ok := f.(*Bucket)
		if !ok {
			continue
		}
		s := b.secrets
		keys, portable, err := b.keys.portable(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		s.AccessKey, s.SecretKey, s.SessionToken = keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken
		s.FromClient = portable
		if all[bucketAlias+b.name], err = json.Marshal(s); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// WithoutSecrets returns a copy of c that lacks what [Secrets] returns.
func WithoutSecrets(c *conf.Config) *conf.Config {
	c = c.Clone()
	for key := range c.All() {
		if isSecretKey(key) {
			c.Forget(key)
		}
	}
	return c
}
