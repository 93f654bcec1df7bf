package runner

import (
	"encoding/gob"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func refusal[P any](params P) string {
	_, err := encodeParams(params)
	return fmt.Sprint(err)
}

func TestParametersArriveWholeOrAreRefused(t *testing.T) {
	type (
		embedding struct {
			time.Time
			Limit int
		}
		private struct{ Shown, hidden int }
		node    struct{ Next *node }
		sound   struct {
			At     time.Time
			Amount *big.Int
			Names  []string
			Limits map[string]float64
			Any    any
			Inner  *node
		}
	)
	gob.Register(private{})
	circle := new(node)
	circle.Next = circle
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{refusal(sound{}), "<nil>"},
		{refusal(sound{time.Now(), big.NewInt(0), []string{}, map[string]float64{"a": math.NaN()}, 0, &node{}}), "<nil>"},
		{refusal(time.Now().In(time.FixedZone("", 3600))), "<nil>"},
		{refusal(embedding{Limit: 3}), "give the field a name"},
		{refusal([]embedding{}), "give the field a name"},
		{refusal(private{1, 2}), "field hidden"},
		{refusal(sound{Any: private{1, 2}}), "field hidden"},
		{refusal(struct{ Min *int }{}), "field Min"},
		{refusal(new(0)), "would not reach"},
		{refusal(struct{ X float64 }{math.Copysign(0, -1)}), "field X"},
		{refusal(struct{ F func() }{}), "cannot be sent"},
		{refusal(circle), "refers to itself"},
		{refusal(sound{At: time.Date(2026, 1, 1, 0, 0, 0, 0, berlin)}), "field At is a time in Europe/Berlin"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
