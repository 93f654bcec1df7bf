package java

// An Exception is a Java exception. It is an error, and the value of a panic
// where Java would throw.
type Exception struct {
	Class   string // simple name, such as "NumberFormatException"
	Message string
	Cause   error
}

// Error returns the class and the message.
func (e *Exception) Error() string { return e.Class + ": " + e.Message }
