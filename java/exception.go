package java

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
)

// An Exception is a Java exception: an error, and the value of a panic where
// Java would throw. Uncaught, it fails the task. See [Try].
type Exception struct {
	// Class is the simple name of a JDK class, such as "NumberFormatException",
	// or the full name of any other, which counts as a subclass of Exception.
	Class   string
	Message string // empty for Java's null
	Cause   error
}

// NewException returns an exception of the given class.
func NewException(class, message string) *Exception {
	return &Exception{Class: class, Message: message}
}

// Error is Throwable.toString.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.ClassName()
	}
	return e.ClassName() + ": " + e.Message
}

// Unwrap returns the cause.
func (e *Exception) Unwrap() error { return e.Cause }

// ClassName returns the full name of e's class.
func (e *Exception) ClassName() string { return throwables[e.Class].pkg + e.Class }

// GetMessage is Throwable.getMessage, which may be null.
func (e *Exception) GetMessage() *string {
	if e.Message == "" {
		return nil
	}
	return new(e.Message)
}

// InstanceOf reports whether e is of one of the classes, or of a subclass.
func (e *Exception) InstanceOf(classes ...string) bool {
	for class := e.Class; !slices.Contains(classes, class); class = cmp.Or(throwables[class].super, "Exception") {
		if class == "Throwable" {
			return false
		}
	}
	return true
}

var throwables = map[string]struct{ pkg, super string }{
	"Throwable":                        {"java.lang.", ""},
	"Error":                            {"java.lang.", "Throwable"},
	"AssertionError":                   {"java.lang.", "Error"},
	"Exception":                        {"java.lang.", "Throwable"},
	"InterruptedException":             {"java.lang.", "Exception"},
	"RuntimeException":                 {"java.lang.", "Exception"},
	"ArithmeticException":              {"java.lang.", "RuntimeException"},
	"ClassCastException":               {"java.lang.", "RuntimeException"},
	"IllegalArgumentException":         {"java.lang.", "RuntimeException"},
	"IllegalStateException":            {"java.lang.", "RuntimeException"},
	"IndexOutOfBoundsException":        {"java.lang.", "RuntimeException"},
	"NegativeArraySizeException":       {"java.lang.", "RuntimeException"},
	"NullPointerException":             {"java.lang.", "RuntimeException"},
	"UnsupportedOperationException":    {"java.lang.", "RuntimeException"},
	"NumberFormatException":            {"java.lang.", "IllegalArgumentException"},
	"ArrayIndexOutOfBoundsException":   {"java.lang.", "IndexOutOfBoundsException"},
	"StringIndexOutOfBoundsException":  {"java.lang.", "IndexOutOfBoundsException"},
	"ConcurrentModificationException":  {"java.util.", "RuntimeException"},
	"EmptyStackException":              {"java.util.", "RuntimeException"},
	"NoSuchElementException":           {"java.util.", "RuntimeException"},
	"InputMismatchException":           {"java.util.", "NoSuchElementException"},
	"IllegalFormatException":           {"java.util.", "IllegalArgumentException"},
	"PatternSyntaxException":           {"java.util.regex.", "IllegalArgumentException"},
	"BufferUnderflowException":         {"java.nio.", "RuntimeException"},
	"URISyntaxException":               {"java.net.", "Exception"},
	"MalformedURLException":            {"java.net.", "IOException"},
	"ParseException":                   {"java.text.", "Exception"},
	"DateTimeException":                {"java.time.", "RuntimeException"},
	"DateTimeParseException":           {"java.time.format.", "DateTimeException"},
	"UnsupportedTemporalTypeException": {"java.time.temporal.", "DateTimeException"},
	"IOException":                      {"java.io.", "Exception"},
	"EOFException":                     {"java.io.", "IOException"},
	"FileNotFoundException":            {"java.io.", "IOException"},
	"UncheckedIOException":             {"java.io.", "RuntimeException"},

	cli + "AmbiguousOptionException":                      {"", cli + "UnrecognizedOptionException"},
	cli + "MissingArgumentException":                      {"", cli + "ParseException"},
	cli + "MissingOptionException":                        {"", cli + "ParseException"},
	cli + "UnrecognizedOptionException":                   {"", cli + "ParseException"},
	"org.apache.hadoop.io.VersionMismatchException":       {"", "IOException"},
	jackson + "JsonParseException":                        {"", jackson + "JsonProcessingException"},
	jackson + "JsonProcessingException":                   {"", "IOException"},
	gson + "JsonSyntaxException":                          {"", gson + "JsonParseException"},
	gson + "JsonParseException":                           {"", "RuntimeException"},
	"com.fasterxml.jackson.databind.JsonMappingException": {"", jackson + "JsonProcessingException"},
	"org.json.JSONException":                              {"", "RuntimeException"},
	"org.apache.avro.AvroRuntimeException":                {"", "RuntimeException"},
	"SQLException":                                        {"java.sql.", "Exception"},
	"joptsimple.OptionException":                          {"", "RuntimeException"},
}

// The packages of the libraries whose exceptions are thrown.
const cli, jackson, gson = "org.apache.commons.cli.", "com.fasterxml.jackson.core.", "com.google.gson."

// Try calls body, and returns the exception that it throws if that is of one of
// the classes, or else nil. Go's own run-time errors count as their Java kin:
// a bad index, a nil pointer, a failed type assertion, a division by zero. Any
// other panic passes through.
func Try(body func(), classes ...string) (caught *Exception) {
	defer func() {
		if v := recover(); v != nil {
			if caught = thrown(v); caught == nil || !caught.InstanceOf(classes...) {
				panic(v)
			}
		}
	}()
	body()
	return nil
}

// Finally calls body, and then cleanup, even if body throws.
func Finally(body, cleanup func()) {
	defer cleanup()
	body()
}

// thrown returns the exception that a panic's value stands for, or nil.
func thrown(v any) *Exception {
	switch v := v.(type) {
	case *Exception:
		return v
	case *runtime.TypeAssertionError:
		return NewException("ClassCastException", v.Error())
	case runtime.Error:
		text := strings.TrimPrefix(v.Error(), "runtime error: ")
		var index, length int
		switch n, _ := fmt.Sscanf(text, "index out of range [%d] with length %d", &index, &length); {
		case n == 2:
			return NewException("ArrayIndexOutOfBoundsException", outOfBounds(index, length))
		case strings.HasPrefix(text, "makeslice"):
			return NewException("NegativeArraySizeException", "")
		case strings.Contains(text, "out of range"):
			return NewException("ArrayIndexOutOfBoundsException", text)
		case strings.Contains(text, "divide by zero"):
			return NewException("ArithmeticException", "/ by zero")
		case strings.Contains(text, "nil"):
			return NewException("NullPointerException", "")
		}
	}
	return nil
}

func outOfBounds(index, length int) string {
	return fmt.Sprintf("Index %d out of bounds for length %d", index, length)
}

// WrapException returns an exception of the given class that has cause as its cause and
// its message.
func WrapException(class string, cause *Exception) *Exception {
	return &Exception{Class: class, Message: cause.Error(), Cause: cause}
}

// Check throws err unless it is nil. An error that is not an [Exception]
// becomes an IOException, or the subclass that fits.
func Check(err error) {
	if err == nil {
		return
	}
	if e, ok := errors.AsType[*Exception](err); ok {
		panic(e)
	}
	class := "IOException"
	if errors.Is(err, fs.ErrNotExist) {
		class = "FileNotFoundException"
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		class = "EOFException"
	}
	panic(&Exception{Class: class, Message: err.Error(), Cause: err})
}

// Must returns v, or throws err as [Check] does.
func Must[T any](v T, err error) T {
	if err != nil { // spares a call
		Check(err)
	}
	return v
}

// GetCause is Throwable.getCause.
func (e *Exception) GetCause() *Exception {
	cause, _ := errors.AsType[*Exception](e.Cause)
	return cause
}

// SimpleName is Class.getSimpleName, given the class's full name.
func SimpleName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }
