package gomr

// Generic code is compiled in the user's package. There the compiler can inline
// a function from a package that the user does not import, such as the sorter,
// only if this package has inlined it too. So this one compiles a job of its
// own, which the linker drops.
var _ = []any{
	NewJob[string, int32],
	Map[int64, string, string, int32],
	Reduce[string, int32, string, int32],
	Identity[string, int32],
}
