// Package emit writes Java as Go, going by the facts of package analyze. It also records the usage from which the
// analyses draw those facts, for only a walk that knows each expression's type can tell how values flow.
//
//	translator.go, reach.go                  a walk over all that main reaches
//	body.go, effect.go, obstacle.go          a function being written, the order of its effects, and its marks
//	expr.go, call.go, convert.go             names, calls, and the forms that a value takes in Go
//	operator.go, stmt.go, try.go             operators and statements
//	template.go, handlers.go, idiom.go       calls of the library
//	job.go, build.go, task.go, runner.go     jobs and their tasks
//	declare.go, constructor.go, statics.go   classes and their state
package emit
