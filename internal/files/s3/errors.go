package s3

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/gomr-project/gomr/internal/base/settings"
)

var (
	// ErrChanged is matched when an object is not the one that was read or expected.
	ErrChanged = errors.New("the object was replaced or removed")
	// ErrNoUpload is matched when an upload is no longer pending.
	ErrNoUpload = errors.New("its upload was aborted")
)

// A storeError is the store's refusal, put so that a user can act on it.
type storeError struct {
	text   string
	is     error
	status int
}

func (e *storeError) Error() string { return e.text }
func (e *storeError) Unwrap() error { return e.is }

func isThrottled(reply minio.ErrorResponse) bool {
	return reply.StatusCode == http.StatusServiceUnavailable || reply.StatusCode == http.StatusTooManyRequests ||
		strings.HasPrefix(reply.Code, "SlowDown") || strings.Contains(reply.Code, "Throttl")
}

// Codes that another try can mend, though their status is not that of a server's error.
var transientCodes = []string{
	"InternalError", "RequestTimeout", "IncompleteBody", "BadDigest", "ConditionalRequestConflict", "OperationAborted",
}

func isTransient(err error) bool {
	if reply, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return reply.StatusCode >= 500 && reply.StatusCode != http.StatusNotImplemented && !isThrottled(reply) ||
			reply.StatusCode == http.StatusRequestTimeout || slices.Contains(transientCodes, reply.Code)
	}
	if errors.As(err, new(*keysError)) || errors.As(err, new(*tls.CertificateVerificationError)) ||
		errors.Is(err, http.ErrSchemeMismatch) {
		return false
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

func isWrongRegion(reply minio.ErrorResponse, signed string) bool {
	statuses := []int{http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusBadRequest}
	return reply.Region != "" && reply.Region != signed && slices.Contains(statuses, reply.StatusCode)
}

// explain turns the library's error into one that names the setting to mend.
func (b *Bucket) explain(err error, region string, tries int) error {
	reply, answered := errors.AsType[minio.ErrorResponse](err)
	if !answered {
		return b.explainSilence(err, tries)
	}
	refuse := func(is error, format string, args ...any) error {
		return &storeError{fmt.Sprintf(format, args...), is, reply.StatusCode}
	}
	switch code := reply.Code; {
	case code == "NoSuchKey":
		return fs.ErrNotExist
	case code == "NoSuchUpload":
		return ErrNoUpload
	case code == "PreconditionFailed":
		return ErrChanged
	case code == "NoSuchBucket":
		return refuse(nil, "the store at %s has no bucket %s: check its name, and %s",
			b.endpoint, b.name, settings.S3Endpoint.Key)
	case code == "InvalidAccessKeyId":
		return refuse(fs.ErrPermission, "the store at %s does not know the access key from %s", b.endpoint, b.keys.origin())
	case code == "SignatureDoesNotMatch":
		return refuse(fs.ErrPermission, "the secret key from %s does not belong to its access key", b.keys.origin())
	case code == "ExpiredToken" || code == "InvalidToken" || code == "InvalidTokenId":
		return refuse(fs.ErrPermission, "the session token from %s has expired or is wrong: get new keys", b.keys.origin())
	case code == "RequestTimeTooSkewed":
		return refuse(nil, "this machine's clock is too far from that of the store at %s: set the clock", b.endpoint)
	case isWrongRegion(reply, region):
		return refuse(nil, "the bucket %s is in the region %s, not %s: set %s",
			b.name, reply.Region, region, settings.S3Region.Key)
	case code == "AuthorizationHeaderMalformed" || code == "PermanentRedirect" || code == "InvalidRegion":
		return refuse(nil, "the bucket %s is not in the region %s: set %s (%s)",
			b.name, region, settings.S3Region.Key, reply.Message)
	case code == "AccessDenied":
		return refuse(fs.ErrPermission, "the store denies access with %s (%s)", b.keys.origin(), reply.Message)
	case tries > 1:
		return refuse(nil, "the store still answered %s after %d tries: %s", code, tries, reply.Message)
	}
	return refuse(nil, "the store answered %s: %s", reply.Code, reply.Message)
}

func (b *Bucket) explainSilence(err error, tries int) error {
	request, ok := errors.AsType[*url.Error](err)
	switch {
	case errors.As(err, new(*keysError)):
		return err
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("the store at %s does not speak TLS: begin %s with http://", b.endpoint, settings.S3Endpoint.Key)
	case ok && errors.As(err, new(*net.DNSError)) && !settings.S3PathStyle.Get(b.conf):
		return fmt.Errorf("cannot find the store: %w; check %s, or set %s=true",
			request.Err, settings.S3Endpoint.Key, settings.S3PathStyle.Key)
	case ok:
		return fmt.Errorf("cannot reach the store at %s (%s) in %d tries: %w",
			b.endpoint, settings.S3Endpoint.Key, tries, request.Err)
	}
	return err
}
