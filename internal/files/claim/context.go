package claim

import "context"

// An output that keeps claims of its own learns these from its context.
type (
	masterKey struct{}
	judgeKey  struct{}
	judge     = func(context.Context, Owner) (dead bool)
)

// WithMaster returns the context of a job's master of that number.
func WithMaster(ctx context.Context, master int) context.Context {
	return context.WithValue(ctx, masterKey{}, master)
}

// Master returns the number of the master that ctx belongs to, or 0 for a client.
func Master(ctx context.Context) int {
	master, _ := ctx.Value(masterKey{}).(int)
	return master
}

// WithJudge returns a context in which [IsDead] asks isDead.
func WithJudge(ctx context.Context, isDead judge) context.Context {
	return context.WithValue(ctx, judgeKey{}, isDead)
}

// IsDead reports whether a claim's owner is known to have ended.
func IsDead(ctx context.Context, o Owner) bool {
	isDead, ok := ctx.Value(judgeKey{}).(judge)
	return ok && isDead(ctx, o)
}
