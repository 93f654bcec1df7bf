package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// A source is one place where keys may be. It returns none, and no error, if they are not there.
type source struct {
	name     string
	portable bool // its keys are the user's, and go with a job to its containers
	fetch    func(*credentials.CredContext) (credentials.Value, error)
}

// A keyChain gives the keys of the first of its sources that has any, and fetches them
// again before they expire.
type keyChain struct {
	credentials.Expiry
	sources []source
	base    *keyChain // whose keys take an assumed role
	cached  *credentials.Credentials
	used    atomic.Pointer[source]
	lasting atomic.Bool
}

// A keysError says why there are no keys.
type keysError struct{ error }

var defaultProviders = []string{
	"SimpleAWSCredentialsProvider", "EnvironmentVariableCredentialsProvider", "ProfileCredentialsProvider",
	"IAMInstanceCredentialsProvider",
}

func newKeyChain(c *conf.Config, s secrets, t *http.Transport) (*keyChain, error) {
	return chainOf(settings.S3Providers, c, s, t)
}

func chainOf(list *settings.Setting[[]string], c *conf.Config, s secrets, t *http.Transport) (*keyChain, error) {
	chain := new(keyChain)
	chain.cached = credentials.New(chain)
	for _, class := range list.Or(defaultProviders).Get(c) {
		switch class[strings.LastIndex(class, ".")+1:] {
		case "SimpleAWSCredentialsProvider", "TemporaryAWSCredentialsProvider":
			chain.sources = append(chain.sources, fromSettings(s))
		case "EnvironmentVariableCredentialsProvider":
			chain.sources = append(chain.sources, fromEnvironment)
		case "ProfileCredentialsProvider", "ProfileAWSCredentialsProvider":
			chain.sources = append(chain.sources, fromProfile)
		case "IAMInstanceCredentialsProvider", "InstanceProfileCredentialsProvider", "ContainerCredentialsProvider",
			"EC2ContainerCredentialsProviderWrapper", "WebIdentityTokenCredentialsProvider",
			"WebIdentityTokenFileCredentialsProvider":
			chain.sources = append(chain.sources, fromMachine)
		case "DefaultAWSCredentialsProviderChain", "DefaultCredentialsProvider":
			chain.sources = append(chain.sources, fromEnvironment, fromProfile, fromMachine)
		case "AnonymousAWSCredentialsProvider", "AnonymousCredentialsProvider":
			chain.sources = append(chain.sources, anonymous)
		case "AssumedRoleCredentialProvider":
			if list == settings.S3RoleProviders || settings.S3Role.Get(c) == "" {
				return nil, fmt.Errorf("%s needs %s, and another provider in %s",
					class, settings.S3Role.Key, settings.S3RoleProviders.Key)
			}
			var err error
			if chain.base, err = chainOf(settings.S3RoleProviders, c, s, t); err != nil {
				return nil, err
			}
			chain.sources = append(chain.sources, fromRole(c, chain.base, t))
		default:
			return nil, fmt.Errorf("%s names the Java class %s, which gomr cannot run: name one of %s",
				list.Key, class, strings.Join(defaultProviders, ", "))
		}
	}
	if s.FromClient && chain.base == nil {
		given := fromSettings(s)
		given.name = "the job's client"
		chain.sources = []source{given}
	}
	return chain, nil
}

func signing(access, secret, token string) (credentials.Value, error) {
	if (access == "") != (secret == "") {
		return credentials.Value{}, errors.New("only one of them is set")
	}
	v := credentials.Value{AccessKeyID: access, SecretAccessKey: secret, SessionToken: token}
	v.SignerType = credentials.SignatureV4
	return v, nil
}

func fromSettings(s secrets) source {
	const names = "fs.s3a.access.key and fs.s3a.secret.key"
	return source{names, true, func(*credentials.CredContext) (credentials.Value, error) {
		return signing(s.AccessKey, s.SecretKey, s.SessionToken)
	}}
}

var fromEnvironment = source{"AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", true,
	func(*credentials.CredContext) (credentials.Value, error) {
		get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
		return signing(get("AWS_ACCESS_KEY_ID"), get("AWS_SECRET_ACCESS_KEY"), get("AWS_SESSION_TOKEN"))
	}}

var fromProfile = source{"the AWS profile", true, func(cc *credentials.CredContext) (credentials.Value, error) {
	v, err := new(credentials.FileAWSCredentials).RetrieveWithCredContext(cc)
	named := os.Getenv("AWS_PROFILE") != ""
	switch {
	case err == nil && v.AccessKeyID == "" && named: // another source would give another identity
		return v, errors.New("the one that AWS_PROFILE names has no keys")
	case err == nil:
		return v, nil
	case errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "does not exist"):
		if named {
			return v, errors.New("the one that AWS_PROFILE names does not exist")
		}
		return v, nil
	case strings.Contains(err.Error(), "delimiter") || strings.Contains(err.Error(), "unclosed"):
		return v, errors.New("its file has a line that is neither [profile] nor name = value") // err would show the line
	}
	return v, err
}}

// roleTimeout bounds the wait for a metadata service, which a machine outside AWS lacks.
const roleTimeout = 3 * time.Second

var fromMachine = source{"the machine's role", false, func(cc *credentials.CredContext) (credentials.Value, error) {
	role := new(credentials.IAM)
	container := os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") + os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")
	switch {
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		role.Endpoint = os.Getenv("AWS_ENDPOINT_URL_STS")
		return role.RetrieveWithCredContext(cc)
	case container != "":
	case strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true"):
		return credentials.Value{}, nil
	default:
		role.Endpoint = strings.TrimSuffix(os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/")
	}
	direct := &http.Transport{DialContext: Dial, DisableKeepAlives: true} // a proxy would answer with its own role
	role.Client = &http.Client{Transport: direct, Timeout: roleTimeout}
	return role.RetrieveWithCredContext(cc)
}}

var anonymous = source{"no keys", false, func(*credentials.CredContext) (credentials.Value, error) {
	return credentials.Value{AccessKeyID: "anonymous", SignerType: credentials.SignatureAnonymous}, nil
}}

func fromRole(c *conf.Config, base *keyChain, t *http.Transport) source {
	arn := settings.S3Role.Get(c)
	return source{"the role " + arn, false, func(cc *credentials.CredContext) (credentials.Value, error) {
		keys, err := base.cached.GetWithContext(cc)
		if err != nil {
			return keys, err
		}
		service := settings.S3RoleEndpoint.Get(c)
		if !strings.Contains(service, "://") {
			service = "https://" + cmp.Or(service, settings.S3RoleEndpoint.Default)
		}
		role := credentials.STSAssumeRole{
			Client:      &http.Client{Transport: t},
			STSEndpoint: service,
			Options: credentials.STSAssumeRoleOptions{
				AccessKey:       keys.AccessKeyID,
				SecretKey:       keys.SecretAccessKey,
				SessionToken:    keys.SessionToken,
				RoleARN:         arn,
				RoleSessionName: settings.S3RoleSession.Get(c),
				ExternalID:      settings.S3RoleExternalID.Get(c),
				Policy:          settings.S3RolePolicy.Get(c),
				Location:        cmp.Or(settings.S3RoleRegion.Get(c), settings.S3RoleRegion.Default),
			},
		}
		return role.RetrieveWithCredContext(cc)
	}}
}

// RetrieveWithCredContext implements credentials.Provider.
func (k *keyChain) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	const advice = "set fs.s3a.access.key and fs.s3a.secret.key, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
	var tried []string
	for i, s := range k.sources {
		v, err := s.fetch(cc)
		switch {
		case err != nil && s.name == fromMachine.name:
			tried = append(tried, fmt.Sprintf("%s (%v)", s.name, err))
		case err != nil:
			return credentials.Value{}, &keysError{fmt.Errorf("get keys from %s: %w", s.name, err)}
		case v.AccessKeyID == "":
			tried = append(tried, s.name)
		default:
			k.used.Store(&k.sources[i])
			k.lasting.Store(v.Expiration.IsZero())
			k.SetExpiration(v.Expiration, credentials.DefaultExpiryWindow)
			return v, nil
		}
	}
	return credentials.Value{}, &keysError{fmt.Errorf("found no keys in %s: %s", strings.Join(tried, "; "), advice)}
}

// Retrieve implements credentials.Provider.
func (k *keyChain) Retrieve() (credentials.Value, error) { return k.RetrieveWithCredContext(nil) }

// IsExpired implements credentials.Provider.
func (k *keyChain) IsExpired() bool { return !k.lasting.Load() && k.Expiry.IsExpired() }

// origin says where the keys in use came from.
func (k *keyChain) origin() string {
	if s := k.used.Load(); s != nil {
		return s.name
	}
	return "the settings"
}

// portable returns the keys that a job takes to its containers, if there are such.
func (k *keyChain) portable(ctx context.Context) (credentials.Value, bool, error) {
	if k.base != nil { // each container takes the role anew, so that its keys never expire
		return k.base.portable(ctx)
	}
	v, err := k.cached.GetWithContext(&credentials.CredContext{Context: ctx})
	if err != nil || !k.used.Load().portable {
		return credentials.Value{}, false, err
	}
	return v, true, nil
}
