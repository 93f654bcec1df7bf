package migrate

// A handler translates a use of the library that a template cannot describe. Rest
// is what follows its name in the library.
type handler func(b *body, u *use, rest string) value

var handlers map[string]handler

func init() { // a plain initializer would refer to itself
	handlers = map[string]handler{
		"unsupported": func(b *body, _ *use, what string) value { b.fail("%s has no translation", what); return value{} },
		"unordered": func(b *body, u *use, _ string) value {
			b.fail("the order of a %s is not kept; use a HashMap, a HashSet or a sorted one", u.class.javaName())
			return value{}
		},
		"first":      func(_ *body, u *use, _ string) value { return u.args[0] },
		"text":       func(b *body, u *use, _ string) value { return b.text(u.args[0]) },
		"nullTest":   func(b *body, u *use, op string) value { return b.nullTest(u.args[0], op) },
		"compareTo":  func(b *body, u *use, _ string) value { return b.send(u.args[0], "compareTo", u.args[1]) },
		"cleansUp":   func(b *body, u *use, code string) value { b.cleansUp = true; return b.expand(u, code) },
		"zone":       func(b *body, u *use, code string) value { b.needsZones = true; return b.expand(u, code) },
		"classNames": func(b *body, u *use, code string) value { b.needsClassNames = true; return b.expand(u, code) },
		"removes":    func(b *body, u *use, code string) value { b.removes = true; return b.expand(u, code) },

		"addAll":           (*body).addAll,
		"advance":          (*body).advance,
		"arrayString":      (*body).arrayString,
		"arrayWritable":    (*body).arrayWritable,
		"asList":           (*body).asList,
		"backing":          (*body).backing,
		"boxAll":           (*body).boxAll,
		"bytes":            (*body).bytes,
		"chain":            (*body).noteOnly,
		"check":            (*body).precondition,
		"className":        (*body).classNameOf,
		"clone":            (*body).clone,
		"compareRaw":       (*body).compareRaw,
		"compute":          (*body).compute,
		"console":          (*body).console,
		"copy":             (*body).copy,
		"counter":          (*body).counter,
		"current":          (*body).current,
		"cut":              (*body).cut,
		"define":           (*body).noteOnly,
		"equals":           (*body).equals,
		"equalsIgnoreCase": (*body).equalsIgnoreCase,
		"exit":             (*body).exit,
		"extreme":          (*body).extreme,
		"fileName":         (*body).fileName,
		"format":           (*body).format,
		"getClass":         (*body).getClass,
		"group":            (*body).group,
		"hashAll":          (*body).hashAll,
		"identity":         (*body).identity,
		"inexact":          (*body).inexact,
		"inputs":           (*body).addInput,
		"iterator":         (*body).iterator,
		"job":              (*body).expand,
		"launch":           (*body).expand,
		"listGet":          (*body).listGet,
		"log":              (*body).log,
		"lostCount":        (*body).lostCount,
		"mapGet":           (*body).mapGet,
		"message":          (*body).message,
		"namedOutput":      (*body).noteOnly,
		"narrow":           (*body).narrow,
		"nextRecord":       (*body).nextRecord,
		"noNulls":          (*body).noNulls,
		"notNull":          (*body).requireNotNull,
		"objectHash":       (*body).objectHash,
		"objectString":     (*body).objectString,
		"objectsEqual":     (*body).objectsEqual,
		"orEmpty":          (*body).orEmpty,
		"padded":           (*body).padded,
		"path":             (*body).path,
		"property":         (*body).property,
		"readEnum":         (*body).readEnum,
		"reducers":         (*body).expand,
		"require":          (*body).require,
		"resource":         (*body).resource,
		"same":             (*body).expand,
		"set":              (*body).setClass,
		"side":             (*body).writeSide,
		"sort":             (*body).sort,
		"submit":           (*body).submit,
		"superRun":         (*body).superRun,
		"superSplits":      (*body).superSplits,
		"view":             (*body).view,
		"withText":         (*body).withText,
	}
}

// with returns u for another version of its entry.
func (u *use) with(change func(*entry)) *use {
	changed := *u
	changed.entry = new(*u.entry)
	change(changed.entry)
	return &changed
}
