package rpc

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"
)

// A RemoteError is an exception that a server threw.
type RemoteError struct {
	Class   string // the Java class's full name
	Message string // without the stack trace
}

// NewRemoteError returns the error for an exception whose text may end in a stack trace.
func NewRemoteError(class, text string) *RemoteError {
	text, _, _ = strings.Cut(text, "\n\tat ")
	return &RemoteError{Class: class, Message: strings.TrimSpace(strings.TrimPrefix(text, class+": "))}
}

func (e *RemoteError) Error() string {
	if e.Message == "" {
		return e.name()
	}
	return e.Message
}

// Unwrap gives errors.Is the meaning, while Class keeps the evidence.
func (e *RemoteError) Unwrap() error { return meanings[e.name()] }

func (e *RemoteError) name() string { return e.Class[strings.LastIndexAny(e.Class, ".$")+1:] }

var meanings = map[string]error{
	"FileNotFoundException":            fs.ErrNotExist,
	"ApplicationNotFoundException":     fs.ErrNotExist,
	"FileAlreadyExistsException":       fs.ErrExist,
	"AccessControlException":           fs.ErrPermission,
	"AuthorizationException":           fs.ErrPermission,
	"InvalidToken":                     fs.ErrPermission,
	"InvalidPathException":             fs.ErrInvalid,
	"HadoopIllegalArgumentException":   fs.ErrInvalid,
	"ParentNotDirectoryException":      syscall.ENOTDIR,
	"PathIsNotDirectoryException":      syscall.ENOTDIR,
	"PathIsNotEmptyDirectoryException": syscall.ENOTEMPTY,
	"DSQuotaExceededException":         syscall.EDQUOT,
	"NSQuotaExceededException":         syscall.EDQUOT,
	"AlreadyBeingCreatedException":     syscall.EBUSY,
	"RecoveryInProgressException":      syscall.EBUSY,
	"SafeModeException":                syscall.EROFS,
}

// Threw reports whether err is an exception of one of the classes, named without their packages.
func Threw(err error, classes ...string) bool {
	e, ok := errors.AsType[*RemoteError](err)
	return ok && slices.Contains(classes, e.name())
}

// A linkError is a failure of the network, after which a call may be tried again.
type linkError struct{ error }

func (e linkError) Unwrap() error { return e.error }

func isLinkError(err error) bool {
	_, ok := errors.AsType[linkError](err)
	return ok
}

// ErrUnreachable is matched by the error of a call that no server answered.
var ErrUnreachable = errors.New("cannot reach")
