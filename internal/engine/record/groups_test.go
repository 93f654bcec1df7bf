package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type textShuffle = Shuffle[string, int32]

// everyMode has a Shuffle for each way in which keys reach the sorter. All give the order of the bytes.
var everyMode = map[string]textShuffle{
	"invertible": {},
	"carried":    {SortKey: (*writable.Key).Text},
	"compared":   {Compare: strings.Compare},
}

// groupsOf returns the groups of some packs, such as "a:12 b:3", in which each digit is a value.
func groupsOf(t *testing.T, s textShuffle, env *task.Env, text string) *Groups[string, int32] {
	l := mustLayout(&s)
	var source packs
	for pack := range strings.FieldsSeq(text) {
		key, digits, _ := strings.Cut(pack, ":")
		for i, digit := range digits {
			k, v, _, err := l.encode(&key, new(digit-'0'))
			if err != nil {
				t.Fatal(err)
			}
			if i == 0 || l.mode == carried {
				source = append(source, [2]string{strings.Clone(k)})
			}
			source[len(source)-1][1] += string(binary.AppendUvarint(nil, uint64(len(v)))) + v
		}
	}
	g := newGroups(l, env, s.SameGroup, new(tally.Counter))
	g.reset(&source)
	return g
}

func TestGroupsSkipWhatIsNotRead(t *testing.T) {
	for name, s := range everyMode {
		for most, want := range []string{"a[] b[] c[] ", "a[1] b[4] c[5] ", "a[1 2] b[4] c[5 6] ", "a[1 2 3] b[4] c[5 6] "} {
			g, got := groupsOf(t, s, task.New(t.Context(), nil, nil), "a:12 a:3 b:4 c:56"), ""
			for key, values, ok := g.Next(); ok; key, values, ok = g.Next() {
				var read []int32
				for len(read) < most && values.More() {
					value, _ := values.Next()
					read = append(read, value)
				}
				got += fmt.Sprintf("%s%v ", key, read)
			}
			if n := g.values.read.Value(); got != want || n != 6 {
				t.Errorf("%s: got %q from %d values, want %q", name, got, n, want)
			}
		}
	}
}

func TestTheKeyAdvancesWithinAGroup(t *testing.T) {
	for name, s := range everyMode {
		s.SameGroup = func(a, b string) bool { return a[0] == b[0] }
		g, got := groupsOf(t, s, task.New(t.Context(), nil, nil), "ax:12 ay:3 bx:4"), ""
		for key, values, ok := g.Next(); ok; key, values, ok = g.Next() {
			got += key + "("
			for value := range values.All() {
				got += fmt.Sprintf("%s=%d ", values.Key(), value)
			}
			got += values.Key() + ") "
		}
		if want := "ax(ax=1 ax=2 ay=3 ay) bx(bx=4 bx) "; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAFailureEndsTheGroupsAndNamesItsKey(t *testing.T) {
	for name, s := range everyMode {
		env := task.New(t.Context(), nil, nil)
		g := groupsOf(t, s, env, "a:1 b:2 c:3")
		err := g.Guard(func() error {
			for key, _, ok := g.Next(); ok; key, _, ok = g.Next() {
				if key >= "b" {
					env.Fail(errors.New("broken"))
				}
			}
			return nil
		})
		if e, ok := errors.AsType[*failure.InputError](err); !ok || e.Input != `key "b"` {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCoGroup(t *testing.T) {
	for name, s := range everyMode {
		env, got := task.New(t.Context(), nil, nil), ""
		left, right := groupsOf(t, s, env, "aa:1 b:23 d:4"), groupsOf(t, s, env, "b:5 c:6 e:7")
		err := CoGroup(left, right, func(key string, a, b *Values[string, int32]) error {
			got += fmt.Sprintf("%s%s%s%v%v ", key, a.Key(), b.Key(), slices.Collect(a.All()), slices.Collect(b.All()))
			return nil
		})
		if want := "aaaaaa[1][] bbb[2 3][5] ccc[][6] ddd[4][] eee[][7] "; got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestPartitioners(t *testing.T) {
	cut := func(key string) string { return string(rune(len(key))) + key }
	cuts := Target{Parts: 3, Cuts: []string{cut("bm"), cut("d")}}
	whole := cuts
	whole.WholeGroups = true
	for name, s := range everyMode {
		ranged := s
		ranged.Ranged, ranged.SameGroup = true, func(a, b string) bool { return a[0] == b[0] }
		for _, c := range []struct {
			s    textShuffle
			to   Target
			want []int
		}{
			{s, Target{Parts: 3}, []int{2, 1, 1, 2}}, // Text.hashCode is 128, 4096, 4108 and 131
			{ranged, cuts, []int{0, 0, 1, 2}},
			{ranged, whole, []int{0, 1, 1, 2}},
		} {
			var got []int
			place := c.s.partitioner(c.to, func(error) {})
			for _, key := range []string{"a", "ba", "bm", "d"} {
				sortKey, _, _ := mustLayout(&c.s).encodeKey(&key)
				if place.byKey != nil {
					got = append(got, place.byKey(sortKey))
				} else if part, err := place.byRecord(key, 0, sortKey); err == nil {
					got = append(got, part)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s, %+v: got %v, want %v", name, c.to, got, c.want)
			}
		}
	}
}

func TestInMapperCopiesWhatItKeeps(t *testing.T) {
	got := ""
	emit := func(key string, value []int32) { got += fmt.Sprint(key, value) }
	keys, _ := writable.For[string]()
	values, _ := writable.For[[]int32]()
	c := &inMapper[string, []int32]{
		out:      NewTask(task.New(t.Context(), nil, nil), split.Split{}, emit),
		fold:     func(a, b []int32) []int32 { return append(a, b...) },
		keyCodec: keys, valueCodec: values, index: map[string]int{},
	}
	reused := []int32{0}
	for _, key := range []string{"b", "a", "b"} {
		reused[0]++
		if err := c.add(key, reused); err != nil {
			t.Fatal(err)
		}
	}
	if err := c.flush(); got != "b[1 3]a[2]" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
