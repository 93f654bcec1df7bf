package gomr

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

// A Def is a named way to build a [Job] from parameters of type P.
type Def[P any] struct {
	name  string
	build func(*conf.Config, P) (*Job, error)
	late  bool // defined after Init, so workers never get to it
}

// Paths is the parameters of a job that needs only files.
type Paths struct {
	In  []string
	Out string
}

// A definition is a Def of any type.
type definition interface {
	newJob(c *conf.Config, params []byte) (*Job, error)
}

var definitions sync.Map // by name

// Define names a job. Call it in a package-level variable's declaration, so that
// it has run in every process of the job. It panics if the name is taken.
//
// The client and each worker call build, with the same settings and a copy of
// the same parameters, so build must have no side effects: those belong in
// [Job.Prepare]. It may change the settings that it is given. Parameters travel
// by package gob, and must have no unexported fields.
func Define[P any](name string, build func(*conf.Config, P) (*Job, error)) *Def[P] {
	d := &Def[P]{name: name, build: build, late: initialized.Load()}
	if _, taken := definitions.LoadOrStore(name, d); taken {
		panic("gomr: job " + name + " is defined twice")
	}
	return d
}

// boxed lets gob take a nil or empty P.
type boxed[P any] struct{ Params P }

func encodeParams[P any](params P) ([]byte, error) {
	if err := travels(reflect.TypeFor[P](), map[reflect.Type]bool{}); err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(boxed[P]{params})
	return b.Bytes(), err
}

// travels refuses the parts of a type that gob would drop in silence.
func travels(t reflect.Type, seen map[reflect.Type]bool) error {
	p := reflect.PointerTo(t)
	if seen[t] || p.Implements(reflect.TypeFor[gob.GobEncoder]()) ||
		p.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Func, reflect.Chan:
		return fmt.Errorf("a %s cannot be sent to workers", t)
	case reflect.Map:
		return errors.Join(travels(t.Key(), seen), travels(t.Elem(), seen))
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return travels(t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if !f.IsExported() {
				return fmt.Errorf("field %s of %s is not exported, so workers would not get it", f.Name, t)
			}
			if f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() != reflect.Struct {
				return fmt.Errorf("field %s of %s is a %s, which would arrive as nil if it pointed to zero: "+
					"use a value and a bool", f.Name, t, f.Type)
			}
			if err := travels(f.Type, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Def[P]) newJob(c *conf.Config, params []byte) (job *Job, err error) {
	var box boxed[P]
	if err := gob.NewDecoder(bytes.NewReader(params)).Decode(&box); err != nil {
		return nil, fmt.Errorf("read the parameters of job %s: %w", d.name, err)
	}
	if job, err = d.build(c, box.Params); err == nil && (job == nil || job.stages == nil) {
		err = fmt.Errorf("job %s must be made by NewJob or NewMapJob", d.name)
	}
	return job, err
}

// rebuild builds a planned job again, in a master or worker.
func rebuild(p *plan.Job) (attempt.Code, error) {
	d, ok := definitions.Load(p.Def)
	if !ok {
		return nil, fmt.Errorf("the job's binary defines no job %s before it calls gomr.Init", p.Def)
	}
	job, err := d.(definition).newJob(p.Given.Clone(), p.Params)
	if err != nil {
		return nil, fmt.Errorf("build job %s in a worker: %w", p.Def, err)
	}
	if err := job.check(p.Settings.Reduces); err != nil {
		return nil, err
	}
	if got := job.fingerprint(); got != p.Fingerprint {
		return nil, fmt.Errorf("job %s is not the same in a worker as in the client; "+
			"it may depend only on its settings and parameters\nclient: %s\nworker: %s", p.Def, p.Fingerprint, got)
	}
	return code{job}, nil
}
