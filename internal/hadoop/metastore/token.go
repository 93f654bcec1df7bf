package metastore

import (
	"context"
	"fmt"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/security"
)

// Tokens returns what a job's master needs to log in, which is nothing unless the job
// writes a table of a Kerberized metastore.
func Tokens(ctx context.Context, c *conf.Config) ([]security.Token, error) {
	if !needsToken(c) {
		return nil, nil
	}
	client, err := New(c)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	if token := client.identity.Token(tokenKind); token != nil {
		return []security.Token{*token}, nil
	}
	user := client.identity.User
	text, err := client.call(ctx, "get_delegation_token", record{1: user, 2: user})
	if err != nil {
		return nil, err
	}
	token, err := auth.ParseURLString(as[string](text))
	if err != nil {
		return nil, fmt.Errorf("the metastore's token: %w", err)
	}
	token.Service = "hive.metastore" // it comes with none, and credentials are kept by service
	return []security.Token{token}, nil
}

func needsToken(c *conf.Config) bool {
	return settings.MetastoreNeeded.Get(c) && settings.MetastoreSASL.Get(c)
}

// KeepToken renews the token of a job's master, if it has one, until ctx ends. The
// ResourceManager renews a job's other tokens, and does not know this kind.
func KeepToken(ctx context.Context, c *conf.Config, report func(error)) {
	const retry = time.Minute
	if !needsToken(c) {
		return
	}
	client, err := New(c)
	if err != nil {
		report(err)
		return
	}
	token := client.identity.Token(tokenKind)
	if token == nil {
		return
	}
	for last := int64(0); ; {
		reply, err := client.call(ctx, "renew_delegation_token", record{1: auth.URLString(token)})
		client.Close()
		expiry, wait := as[int64](reply), retry
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			report(err)
		case expiry == last: // it has reached its greatest age
			return
		default:
			last, wait = expiry, max(time.Until(time.UnixMilli(expiry))/3, time.Second)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}
