package truegreen

// Writes a value as text that is the same in every run. The only method of the project's that it calls is Error.

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"time"
	"unsafe"
)

const (
	longest       = 300
	longestQuoted = 2000
	deepest       = 6
	mostParts     = 400 // of one value, however they are nested
)

var (
	errorType = reflect.TypeOf((*error)(nil)).Elem()
	timeType  = reflect.TypeOf(time.Time{})
	unstable  = regexp.MustCompile(`0xc[0-9a-f]{9}|\d{6,}/\d{3}\b`) // addresses, and the folders of t.TempDir
)

// An answer is how a call ended.
type answer struct {
	results  []reflect.Value
	panicked interface{}
}

// errorAt is the position of the result that is an error, or -1.
func (a answer) errorAt() int {
	if last := len(a.results) - 1; last >= 0 && a.results[last].Type().Implements(errorType) {
		if kind := a.results[last].Kind(); kind == reflect.Interface || kind == reflect.Ptr {
			return last
		}
	}
	return -1
}

// failure is what the call panicked with, or the error that it returned, or nil.
func (a answer) failure() interface{} {
	if at := a.errorAt(); a.panicked == nil && at >= 0 && !a.results[at].IsNil() {
		return a.results[at].Interface()
	}
	return a.panicked
}

func (a answer) shown() string {
	if failure := a.failure(); failure != nil {
		return shownError(failure)
	}
	return shownAll(a.results)
}

// shownBeside adds the fields of an error that has the same text as the right one.
func (a answer) shownBeside(right answer) string {
	failure := a.failure()
	if wrapper, is := failure.(rewrapped); is {
		failure = wrapper.cause
	} else if failure == nil || a.shown() != right.shown() {
		return a.shown()
	}
	return stable(fmt.Sprintf("%#v", failure))
}

func valuesOf(given []interface{}) (values []reflect.Value) {
	for _, one := range given {
		values = append(values, reflect.ValueOf(one))
	}
	return values
}

func shownAll(values []reflect.Value) string {
	left := mostParts
	return stable(joined(len(values), func(at int) string { return text(values[at], 0, &left) }))
}

func shownError(failure interface{}) string {
	if err, is := failure.(error); is {
		return stable(fmt.Sprintf("%T: %s", err, message(err)))
	}
	return "panic: " + shownAll([]reflect.Value{reflect.ValueOf(failure)})
}

func message(err error) string {
	defer func() { _ = recover() }()
	return err.Error()
}

func stable(whole string) string {
	whole = unstable.ReplaceAllString(whole, "")
	if letters := []rune(whole); len(letters) > longest {
		return fmt.Sprintf("%s... #%x", string(letters[:longest]), crc32.ChecksumIEEE([]byte(whole)))
	}
	return whole
}

// quoted gives only the start and a checksum of a large text, since a receiver may hold one at every call.
func quoted(data []byte) string {
	if len(data) > longestQuoted {
		return fmt.Sprintf("%q... #%x", data[:longest], crc32.ChecksumIEEE(data))
	}
	return fmt.Sprintf("%q", data)
}

func joined(count int, part func(int) string) string {
	var texts []string
	for at := 0; at < count && at < mostParts; at++ {
		texts = append(texts, part(at))
	}
	return strings.Join(texts, ", ")
}

func isNil(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Ptr, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		return value.IsNil()
	}
	return !value.IsValid()
}

func copyOf(value reflect.Value) reflect.Value {
	made := reflect.New(value.Type()).Elem()
	made.Set(value)
	return made
}

// field gives access to a field of an addressable struct, even one that is not exported.
func field(value reflect.Value, at int) reflect.Value {
	return reflect.NewAt(value.Field(at).Type(), unsafe.Pointer(value.Field(at).UnsafeAddr())).Elem()
}

// isShared says whether other goroutines may be writing to a value of this type, so that it must not be read.
func isShared(kind reflect.Type) bool {
	switch strings.SplitN(kind.PkgPath(), "/", 2)[0] {
	case "sync", "context", "testing", "os", "internal", "reflect", "runtime":
		return kind.Kind() == reflect.Struct
	}
	for at := 0; kind.Kind() == reflect.Struct && at < kind.NumField(); at++ {
		part := kind.Field(at).Type
		if part.Kind() == reflect.Ptr {
			part = part.Elem()
		}
		if part.PkgPath() == "sync" || part.PkgPath() == "sync/atomic" {
			return true
		}
	}
	return false
}

func text(value reflect.Value, depth int, left *int) string {
	if *left--; *left < 0 || depth > deepest {
		return "..."
	}
	if isNil(value) {
		return "nil"
	}
	inner := func(part reflect.Value) string { return text(part, depth+1, left) }
	kind := value.Type()
	if kind.Kind() != reflect.Interface && kind.Implements(errorType) && !isOwn(kind) {
		return shownError(value.Interface())
	}
	switch kind.Kind() {
	case reflect.Interface:
		return text(value.Elem(), depth, left)
	case reflect.Ptr:
		return "&" + inner(value.Elem())
	case reflect.Slice, reflect.Array:
		if kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Uint8 {
			return "[]byte(" + quoted(value.Bytes()) + ")"
		}
		return "[" + joined(value.Len(), func(at int) string { return inner(value.Index(at)) }) + "]"
	case reflect.Map:
		keys := sortedKeys(value, depth)
		return "{" + joined(len(keys), func(at int) string { return inner(keys[at]) + ": " + inner(value.MapIndex(keys[at])) }) + "}"
	case reflect.Struct:
		if kind == timeType {
			return value.Interface().(time.Time).Format(time.RFC3339Nano)
		} else if isShared(kind) {
			return kind.Name() + "{...}"
		}
		whole := copyOf(value)
		return kind.Name() + "{" + joined(kind.NumField(), func(at int) string { return kind.Field(at).Name + ": " + inner(field(whole, at)) }) + "}"
	}
	return scalarText(value)
}

// isOwn says whether a type, or the type that it points to, is defined in the project's module.
func isOwn(kind reflect.Type) bool {
	if kind.Kind() == reflect.Ptr {
		kind = kind.Elem()
	}
	return kind.PkgPath() == "main" || strings.HasPrefix(kind.PkgPath()+"/", module+"/")
}

func scalarText(value reflect.Value) string {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return fmt.Sprint(value.Bool())
	case kind == reflect.String:
		return quoted([]byte(value.String()))
	case kind <= reflect.Int64:
		return fmt.Sprint(value.Int())
	case kind <= reflect.Uint64:
		return fmt.Sprint(value.Uint())
	case kind == reflect.Float32 || kind == reflect.Float64:
		return fmt.Sprint(value.Float())
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		return fmt.Sprint(value.Complex())
	}
	return value.Kind().String()
}

// sortedKeys gives no keys for a map that is too large to sort at every call.
func sortedKeys(value reflect.Value, depth int) []reflect.Value {
	if value.Len() > mostParts {
		return nil
	}
	keys := value.MapKeys()
	texts := map[reflect.Value]string{}
	for _, key := range keys {
		left := 20
		texts[key] = text(key, depth+1, &left)
	}
	sort.Slice(keys, func(one, other int) bool { return texts[keys[one]] < texts[keys[other]] })
	return keys
}
