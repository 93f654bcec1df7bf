// Package analyze draws conclusions from what a walk over a program saw, its [Usage]. It writes no Go.
//
//	flow.go, alias.go      which places may hold null, or an object that is shared and changes
//	fields.go              where each field can live, and which statics cross between processes
//	driver.go, world.go    the classes that a job can have where it is submitted
//	control.go             the ways that control can take through a driver
//	catch.go, change.go    which exceptions may be caught, and which objects changed, where
//	order.go               whether a reducer ignores the order of its values
//	assigned.go, guard.go  proofs that a variable is not null where it is read
//	view.go, uses.go       proofs that a copy, or another text, cannot be noticed
//
// A proof that fails is always safe: the translation is then the exact and longer one, or a mark.
package analyze
