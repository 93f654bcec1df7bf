package storetest

import (
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Fault answers a request in place of the store, to which it may pass it on.
type Fault func(w http.ResponseWriter, r *http.Request, store http.Handler)

// A Proxy stands before a Store, to watch its requests and to make them fail.
type Proxy struct {
	// Store is the same bucket, with settings that lead through the proxy.
	*Store
	Handler http.Handler

	fault atomic.Pointer[Fault]

	mu       sync.Mutex
	requests []string
	begun    map[string]bool
}

// Proxy starts a proxy that passes all on.
func (s *Store) Proxy() *Proxy {
	target, err := url.Parse(s.Endpoint)
	s.must(err)
	store := httputil.NewSingleHostReverseProxy(target)
	store.ErrorLog = log.New(io.Discard, "", 0)
	store.Transport = &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}
	p := &Proxy{Store: new(*s), begun: map[string]bool{}}
	p.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.note(r)
		if fault := p.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, store)
		} else {
			store.ServeHTTP(w, r)
		}
	})
	server := httptest.NewServer(p.Handler)
	s.t.Cleanup(server.Close)
	p.Endpoint = server.URL
	return p
}

// Set puts a Fault before the store, or none.
func (p *Proxy) Set(f Fault) { p.fault.Store(&f) }

// Verb names a request: LIST, COPY, BEGIN, PART, COMPLETE, ABORT, or else its method.
func Verb(r *http.Request) string {
	query := r.URL.Query()
	switch {
	case query.Has("list-type"):
		return "LIST"
	case r.Header.Get("X-Amz-Copy-Source") != "":
		return "COPY"
	case r.Method == http.MethodPost && query.Has("uploads"):
		return "BEGIN"
	case r.Method == http.MethodPost && query.Has("delete"):
		return http.MethodDelete
	case query.Has("uploadId") && r.Method != http.MethodGet:
		return map[string]string{"PUT": "PART", "POST": "COMPLETE", "DELETE": "ABORT"}[r.Method]
	}
	return r.Method
}

func (p *Proxy) note(r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, Verb(r))
	if Verb(r) == "BEGIN" {
		p.begun[strings.TrimPrefix(r.URL.Path, "/"+p.Bucket)] = true
	}
}

// Counts returns how many requests of each Verb there were since it was last called.
func (p *Proxy) Counts() map[string]int {
	p.mu.Lock()
	defer p.mu.Unlock()
	counts := map[string]int{}
	for _, verb := range p.requests {
		counts[verb]++
	}
	p.requests = nil
	return counts
}

// Leftovers returns the paths whose uploads were begun through the proxy since it was last
// called, and are pending.
func (p *Proxy) Leftovers() []string {
	p.mu.Lock()
	begun := slices.Sorted(maps.Keys(p.begun))
	clear(p.begun)
	p.mu.Unlock()
	return p.Pending(begun...)
}

// Refuse answers with one of S3's errors.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code><Message>injected fault</Message></Error>")
}
