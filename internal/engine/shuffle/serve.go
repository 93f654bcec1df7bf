package shuffle

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/base/ports"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/sorter"
)

// Serve serves the map output in dirs as a NodeManager would, but over the job's
// TLS, until it is closed. It listens within portRanges, if there are any.
func Serve(dirs []string, secret protocol.Secret, portRanges string) (port int, _ io.Closer, err error) {
	l, err := ports.Listen(settings.MasterPorts.Key, portRanges)
	if err != nil {
		return 0, nil, err
	}
	l = tls.NewListener(l, secret.TLS())
	server := &http.Server{
		Handler:           handler(dirs, secret.ShuffleKey()),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go func() { _ = server.Serve(l) }() // reducers report a server that has gone
	return l.Addr().(*net.TCPAddr).Port, server, nil
}

func handler(dirs []string, key []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, port, _ := net.SplitHostPort(r.Host)
		hash := r.Header.Get("UrlHash")
		if !signed(key, port+r.RequestURI, hash) {
			http.Error(w, "the request is not signed with the job's key", http.StatusUnauthorized)
			return
		}
		part, err := strconv.Atoi(r.FormValue("reduce"))
		ids := strings.Split(r.FormValue("map"), ",")
		files := make([]sorter.File, len(ids))
		for i := 0; i < len(ids) && err == nil; i++ {
			files[i], err = find(dirs, filepath.Base(ids[i]), plan.Range{Start: part, End: part + 1})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("ReplyHash", sign(key, hash))
		for i, id := range ids {
			s := files[i].Segments[0]
			if send(w, appendHeader(nil, id, part, s), files[i].Name, s) != nil {
				panic(http.ErrAbortHandler) // the reducer sees a cut reply
			}
		}
	})
}

func send(w io.Writer, header []byte, name string, s sorter.Segment) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := w.Write(header); err != nil {
		return err
	}
	_, err = io.CopyN(w, io.NewSectionReader(f, s.Offset, s.Length), s.Length)
	return err
}
