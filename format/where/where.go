// Package where states which rows of an input a job wants.
//
// The mapper gets exactly the rows that meet the conditions, in any format.
// Parquet and ORC do not even fetch the row groups and stripes whose statistics
// rule them out.
//
// A condition names a column that the row's struct has, with dots between the
// names of nested structs. Its value has the type of that field, or is a number or
// a text that stands for one exactly, such as "2024-02-29" for a date. As in SQL,
// a null meets no condition but [Null]. NaN meets none but [NotNull].
package where

// All is conditions that a row must meet together.
type All []Condition

// A Condition compares a column with some values.
type Condition struct {
	Column string
	Op     Op
	// Values has the values to compare with. The condition holds if any one does.
	Values []any
}

// An Op is the outcomes of a comparison that a condition accepts.
type Op uint8

// The outcomes, which can be joined with |.
const (
	IsLess Op = 1 << iota
	IsEqual
	IsMore
	IsNull
)

// Equal is column = v.
func Equal(column string, v any) Condition { return Condition{column, IsEqual, []any{v}} }

// NotEqual is column <> v.
func NotEqual(column string, v any) Condition { return Condition{column, IsLess | IsMore, []any{v}} }

// Less is column < v.
func Less(column string, v any) Condition { return Condition{column, IsLess, []any{v}} }

// AtMost is column <= v.
func AtMost(column string, v any) Condition { return Condition{column, IsLess | IsEqual, []any{v}} }

// More is column > v.
func More(column string, v any) Condition { return Condition{column, IsMore, []any{v}} }

// AtLeast is column >= v.
func AtLeast(column string, v any) Condition { return Condition{column, IsMore | IsEqual, []any{v}} }

// In is column IN (values).
func In[V any](column string, values ...V) Condition {
	c := Condition{Column: column, Op: IsEqual}
	for _, v := range values {
		c.Values = append(c.Values, v)
	}
	return c
}

// Null is column IS NULL.
func Null(column string) Condition { return Condition{Column: column, Op: IsNull} }

// NotNull is column IS NOT NULL.
func NotNull(column string) Condition {
	return Condition{Column: column, Op: IsLess | IsEqual | IsMore}
}
