package protocol

import (
	"bytes"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

func TestOnlyTheSecretAdmits(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	ours := NewSecret()
	for name, theirs := range map[string]Secret{"ours": ours, "another": NewSecret()} {
		heard := make(chan Hello)
		go func() {
			raw, _ := l.Accept()
			defer raw.Close()
			_, hello, _ := Accept(raw, ours.TLS())
			heard <- hello
		}()
		conn, err := Dial(t.Context(), l.Addr().String(), theirs, Hello{Worker: "w"})
		admitted := <-heard == Hello{Version: plan.Version, Worker: "w"}
		if admitted != (name == "ours") || admitted != (err == nil) {
			t.Errorf("with %s secret: admitted is %t, and Dial returned %v", name, admitted, err)
		}
		if err == nil {
			conn.Close()
		}
	}
}

func TestSecretStaysHidden(t *testing.T) {
	s := NewSecret()
	if text := fmt.Sprintf("%v %s %+v", s, s, Welcome{DataKey: s}); strings.Count(text, "(secret)") != 3 {
		t.Errorf("it prints as %s", text)
	}
	if key := s.ShuffleKey(); bytes.Equal(key, s.derive("tls")) || bytes.Equal(key, s.derive("data")) {
		t.Error("the key that NodeManagers hold has another use")
	}
}
