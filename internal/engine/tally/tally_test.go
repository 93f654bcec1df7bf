package tally

import "testing"

// Run with -race: the reader and the writer share no plain memory.
func TestReaderSeesEachSignOfLife(t *testing.T) {
	var c Counter
	add, added := make(chan bool), make(chan bool)
	go func() {
		for range add {
			c.Add(1)
			c.Add(1)
			added <- true
		}
	}()
	for i := range int64(100) {
		add <- true
		<-added
		if got := c.Recent(); got != 2*i+1 {
			t.Fatalf("after %d adds the reader sees %d", 2*i+2, got)
		}
	}
	close(add)
	if c.Value() != 200 {
		t.Errorf("the count is %d", c.Value())
	}
}

func TestGauge(t *testing.T) {
	var g Gauge
	g.Step(0.25)
	g.Step(0.5)
	g.Set(0.5)
	if due := g.Due(); due || g.Read() != 0.5 || !g.Due() {
		t.Errorf("half of the second step is %v, and due is %v before it is read", g.Read(), due)
	}
}
