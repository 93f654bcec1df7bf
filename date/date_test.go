package date_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/writable"
)

func Example() {
	day := date.New(2024, time.February, 28)
	fmt.Println(day+1, day+2, int32(day))
	// Output: 2024-02-29 2024-03-01 19781
}

func TestEnds(t *testing.T) {
	for text, want := range map[string]date.Date{"0001-01-01": -719162, "1969-12-31": -1, "9999-12-31": 2932896} {
		got, err := date.Parse(text)
		if err != nil || got != want || string(writable.AppendText(nil, got)) != text {
			t.Errorf("%s is %d, %v", text, got, err)
		}
	}
	if _, err := date.Parse("2023-02-29"); err == nil {
		t.Error("2023 has no leap day")
	}
}

func TestOfKeepsTheZone(t *testing.T) {
	if got := date.Of(time.Date(1970, 1, 2, 0, 30, 0, 0, time.FixedZone("", 3600))); got != 1 {
		t.Errorf("got %v", got)
	}
}
