package streaming

import (
	"testing"

	ft "github.com/gomr-project/gomr/internal/testing/formattest"
)

func TestMarkedInputEveryCut(t *testing.T) {
	ft.EveryCut(t, ft.Env(t), markedInput{"<p>", "</p>"},
		ft.File(t, "a.xml", "<<p>one</p><p></p> </p><p<p>t\nwo<</p>\n<p"),
		[]ft.Record[any, any]{{Key: "<p>one</p>", Value: ""}, {Key: "<p></p>", Value: ""}, {Key: "<p>t\nwo<</p>", Value: ""}})
}
