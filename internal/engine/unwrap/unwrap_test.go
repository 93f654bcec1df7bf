package unwrap

import (
	"fmt"
	"testing"
)

type format interface{ Create() }

type (
	wanted    string
	byPointer struct{ name string }
	embeds    struct{ format }
	holds     struct {
		one    format
		many   []format
		byName map[string]wanted
		value  byPointer
		other  any // is no format, so it is not looked into
	}
	loop struct{ next *loop }
)

func (wanted) Create()              {}
func (*byPointer) Create()          {}
func (*holds) Create()              {}
func (*loop) Create()               {}
func (p *byPointer) String() string { return p.name }

func TestFind(t *testing.T) {
	circle := new(loop)
	circle.next = circle
	for want, f := range map[string]any{
		"[a]": wanted("a"),
		"[b]": embeds{embeds{wanted("b")}},
		"[]":  embeds{circle},
		"[c d e f g]": &holds{
			one:    wanted("c"),
			many:   []format{nil, (*holds)(nil), embeds{wanted("d")}},
			byName: map[string]wanted{"2": "f", "1": "e"},
			value:  byPointer{"g"},
			other:  wanted("hidden"),
		},
	} {
		got := Find(f, "Create", func(f any) bool {
			switch f.(type) {
			case wanted, *byPointer:
				return true
			}
			return false
		})
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
