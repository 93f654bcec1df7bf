// Package hook gives the engine a field in a public type, without adding a
// name to the type's API.
//
// The type embeds a [Field] under an unexported alias. That promotes an
// unexported method, which only this package can call, and only gomr can
// import this package:
//
//	type identity = hook.Field[Identity]
//	type Env struct{ identity }
//
//	env = hook.With(env, Identity{Job: id})
package hook

// A Field holds the value. A type can embed one.
type Field[T any] struct{ value T }

func (f *Field[T]) hook() *T { return &f.value }

// An Owner is a pointer to a struct that embeds a Field.
type Owner[T any] interface{ hook() *T }

// Get returns the value of an owner's field.
func Get[T any](owner Owner[T]) T { return *owner.hook() }

// Set changes the value of an owner's field.
func Set[T any](owner Owner[T], value T) { *owner.hook() = value }

// With returns a copy of an owner whose field has another value.
func With[T, S any, P interface {
	*S
	Owner[T]
}](owner P, value T) P {
	changed := *owner
	Set(P(&changed), value)
	return &changed
}
