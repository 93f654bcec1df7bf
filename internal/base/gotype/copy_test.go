package gotype

import (
	"math/big"
	"reflect"
	"testing"
	"time"
)

func TestCopySharesNothing(t *testing.T) {
	type inner struct{ List []int }
	type value struct {
		Pointer *inner
		Map     map[string][]byte
		Array   [1][]inner
	}
	build := func() value {
		return value{&inner{[]int{1}}, map[string][]byte{"a": {2}}, [1][]inner{{{[]int{3}}}}}
	}
	original := build()
	copied := Copier[value]()(original)
	original.Pointer.List[0], original.Map["a"][0], original.Array[0][0].List[0] = 0, 0, 0
	if !reflect.DeepEqual(copied, build()) {
		t.Errorf("the copy changed to %+v", copied)
	}
}

func TestCopiesWhole(t *testing.T) {
	for typ, want := range map[reflect.Type]bool{
		reflect.TypeFor[map[string][]*int]():        true,
		reflect.TypeFor[struct{ At *time.Time }]():  true,
		reflect.TypeFor[struct{ hidden string }]():  true,
		reflect.TypeFor[struct{ Total *big.Int }](): false,
		reflect.TypeFor[[]any]():                    false,
	} {
		if got := CopiesWhole(typ); got != want {
			t.Errorf("%v: got %v", typ, got)
		}
	}
}
