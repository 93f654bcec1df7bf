package emit

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A handler translates a use of the library that a template cannot describe. Rest
// is what follows its name in the library.
type handler func(b *body, u *use, rest string) value

var handlers map[string]handler

func init() { // a plain initializer would refer to itself
	handlers = map[string]handler{
		"unsupported": func(b *body, _ *use, what string) value { b.fail("%s has no translation", what); return value{} },
		"unordered": func(b *body, u *use, _ string) value {
			b.fail("the order of a %s is not kept; use a HashMap, a HashSet or a sorted one", u.Class.JavaName())
			return value{}
		},
		"first":     func(_ *body, u *use, _ string) value { return u.args[0] },
		"text":      func(b *body, u *use, _ string) value { return b.text(u.args[0]) },
		"nullTest":  func(b *body, u *use, op string) value { return b.ops.nullTest(u.args[0], op) },
		"compareTo": func(b *body, u *use, _ string) value { return b.send(u.args[0], "compareTo", u.args[1]) },
		"cleansUp":  func(b *body, u *use, code string) value { b.cleansUp = true; return b.templates.expand(u, code) },
		"zone":      func(b *body, u *use, code string) value { b.needsZones = true; return b.templates.expand(u, code) },
		"classNames": func(b *body, u *use, code string) value {
			b.needsClassNames = true
			return b.templates.expand(u, code)
		},
		"removes": func(b *body, u *use, code string) value { b.removes = true; return b.templates.expand(u, code) },

		"addAll":           callAddAll,
		"advance":          callAdvance,
		"orNull":           callOrNull,
		"arrayWritable":    callArrayWritable,
		"asList":           callAsList,
		"backing":          callBacking,
		"streamOf":         callStreamOf,
		"bytes":            callBytes,
		"chain":            callNoteOnly,
		"check":            callPrecondition,
		"checksFirst":      callChecksFirst,
		"className":        callClassNameOf,
		"clone":            callClone,
		"compareRaw":       callCompareRaw,
		"compute":          callCompute,
		"console":          callConsole,
		"copy":             callCopy,
		"counter":          callCounter,
		"current":          callCurrent,
		"cut":              callCut,
		"define":           callNoteOnly,
		"equals":           callEquals,
		"equalsIgnoreCase": callEqualsIgnoreCase,
		"exit":             callExit,
		"extreme":          callExtreme,
		"fileName":         callFileName,
		"format":           callFormat,
		"getClass":         callGetClass,
		"group":            callGroup,
		"hashAll":          callHashAll,
		"identity":         callIdentity,
		"inexact":          callInexact,
		"inputs":           callAddInput,
		"isEmpty":          callIsEmpty,
		"iterator":         callIterator,
		"job":              callTemplate,
		"keepsNull":        callKeepsNull,
		"launch":           callTemplate,
		"listGet":          callListGet,
		"log":              callLog,
		"lostCount":        callLostCount,
		"mapGet":           callMapGet,
		"message":          callMessage,
		"namedOutput":      callNoteOnly,
		"narrow":           callNarrow,
		"nextRecord":       callNextRecord,
		"noNulls":          callNoNulls,
		"nullSafe":         callNullSafe,
		"objectHash":       callObjectHash,
		"objectString":     callObjectString,
		"objectsEqual":     callObjectsEqual,
		"orDefault":        callOrDefault,
		"cuts":             callCuts,
		"looped":           callLooped,
		"partitions":       callWritePartitions,
		"orEmpty":          callOrEmpty,
		"padded":           callPadded,
		"partOfArray":      callPartOfArray,
		"pathText":         callPathText,
		"path":             callPath,
		"property":         callProperty,
		"readEnum":         callReadEnum,
		"reducers":         callTemplate,
		"removeIf":         callRemoveIf,
		"require":          callRequire,
		"resource":         callResource,
		"search":           callSearch,
		"joins":            callJoins,
		"replace":          callReplace,
		"keepAll":          callKeepAll,
		"streamValues":     callStreamValues,
		"copyOf":           callCopyOf,
		"bounded":          callBounded,
		"nullSafeEquals":   callNullSafeEquals,
		"toArray":          callToArray,
		"same":             callTemplate,
		"set":              callSetClass,
		"side":             callWriteSide,
		"sort":             callSort,
		"sortList":         callSortList,
		"submit":           callSubmit,
		"superRun":         callSuperRun,
		"superSplits":      callSuperSplits,
		"textCharAt":       callTextCharAt,
		"unboxed":          callUnboxed,
		"view":             callView,
		"withText":         callWithText,
		"byVersion":        callByVersion,
		"copiesSettings":   callCopiesSettings,
		"beforeUse":        callBeforeUse,
		"oneSchema":        callOneSchema,
		"datum":            callDatum,
		"parquetSchema":    callParquetSchema,
		"database":         callDatabase,
		"putValue":         callPutValue,
		"optionBean":       callOptionBean,
		"readJSON":         callReadJSON,
		"writeJSON":        callWriteJSON,
		"plainValue":       callPlainValue,
		"foreign":          callForeign,
		"nonNull":          callNonNull,
		"orEmptyElse":      callOrEmptyElse,
		"keyFields":        callKeyFields,
		"ownSettings":      callOwnSettings,
		"combineReader":    callCombineReader,
		"newInstance":      callNewInstance,
		"openResource":     callOpenResource,
	}
}

// with returns u for another version of its entry.
func (u *use) with(change func(*types.Entry)) *use {
	changed := *u
	changed.Entry = new(*u.Entry)
	change(changed.Entry)
	return &changed
}

// callTemplate translates a call by its template. Its handler has a name only for the analyses to go by.
func callTemplate(b *body, u *use, code string) value { return b.templates.expand(u, code) }
