// Package page draws a job's status as one HTML page, with no scripts and
// nothing to load.
package page

import (
	"bytes"
	_ "embed"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/engine/report"
)

//go:embed page.html
var source string

// Workers link this package too, and draw no page.
var tmpl = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number":   number,
		"duration": duration,
		"bytes":    report.Bytes,
		"percent":  func(share float64) int { return int(100 * share) },
	}).Parse(source))
})

// Write draws a detailed status. A live page reloads itself until the job ends.
func Write(w io.Writer, s *report.Status, live bool) error {
	return tmpl().Execute(w, newView(s, live))
}

// CreateFile makes or empties a file for a page, which only its owner may read.
func CreateFile(name string) (*os.File, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() { // it may have been there before
		_ = f.Chmod(0o600) // some disks have no permissions
	}
	return f, nil
}

// Handler serves the page of a job whose status it is given.
func Handler(status func(detail bool) *report.Status) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var b bytes.Buffer
		if err := Write(&b, status(true), true); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = b.WriteTo(w) // the browser may have gone
	})
}

// Serve serves h until l is closed.
func Serve(l net.Listener, h http.Handler) {
	server := &http.Server{
		Handler:           h,
		ReadHeaderTimeout: time.Minute,
		IdleTimeout:       time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	_ = server.Serve(l) // it says only that l was closed
}
