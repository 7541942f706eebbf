package truegreen

// The wrong answers that a call can be made to give. Each has the types of the real one, which is left as it is.

import (
	"errors"
	"math"
	"reflect"
	"regexp"
	"strings"
	"time"
)

const (
	mostFromParts  = 48
	deepestChanged = 4
)

// wrongError has the message of another error, and is not that error.
type wrongError struct{ text string }

func (e wrongError) Error() string { return e.text }

// reworded matches its cause for errors.Is and errors.As, and has a different message.
type reworded struct{ cause error }

func (e reworded) Error() string { return "wrong" }
func (e reworded) Unwrap() error { return e.cause }

// rewrapped has the message of another error, and a different cause.
type rewrapped struct {
	text  string
	cause error
}

func (e rewrapped) Error() string { return e.text }
func (e rewrapped) Unwrap() error { return e.cause }

// wrongAnswers is always the same list for the same answer.
func wrongAnswers(given answer) (found []answer) {
	defer func() { _ = recover() }() // a value that reflection cannot copy has no more wrong answers
	errorAt := given.errorAt()
	add := func(at int, result reflect.Value) {
		if result.Type().AssignableTo(given.results[at].Type()) {
			results := append([]reflect.Value{}, given.results...)
			results[at] = result
			found = append(found, answer{results: results})
		}
	}
	switch failure := given.failure(); {
	case given.panicked != nil:
		found = append(found, answer{results: given.results})
		for _, other := range otherFailures(failure) {
			found = append(found, answer{panicked: other})
		}
	case failure != nil:
		add(errorAt, reflect.Zero(given.results[errorAt].Type()))
		for _, other := range otherFailures(failure) {
			add(errorAt, asError(other.(error)))
			if given.results[errorAt].Kind() == reflect.Ptr {
				add(errorAt, reflect.ValueOf(other))
			}
		}
	default:
		values := given.results
		if errorAt >= 0 {
			values = values[:errorAt]
		}
		for at, value := range values {
			for _, wrong := range wrongValues(value, 0) {
				add(at, wrong)
			}
		}
		if errorAt >= 0 {
			add(errorAt, asError(errors.New("wrong")))
		} else {
			found = append(found, answer{panicked: "wrong"})
		}
	}
	return found
}

func asError(err error) reflect.Value { return reflect.ValueOf(&err).Elem() }

func otherFailures(failure interface{}) []interface{} {
	if err, is := failure.(error); is {
		if reflect.TypeOf(err) == reflect.TypeOf(errors.New("")) {
			// Such an error is often a sentinel, for which `==` and errors.Is count as equally strong.
			return []interface{}{wrongError{message(err)}, errors.New("wrong")}
		}
		return append([]interface{}{wrongError{message(err)}, reworded{err}}, withAFieldChanged(err)...)
	}
	return []interface{}{wrongError{shownAll(valuesOf([]interface{}{failure}))}, "wrong"}
}

// withAFieldChanged alters the first error in the chain that has fields to alter.
func withAFieldChanged(err error) (found []interface{}) {
	for cause, depth := err, 0; cause != nil && len(found) == 0 && depth < 10; cause, depth = errors.Unwrap(cause), depth+1 {
		for _, wrong := range wrongValues(reflect.ValueOf(cause), 1) {
			if depth == 0 {
				found = append(found, wrong.Interface())
			} else {
				found = append(found, rewrapped{message(err), wrong.Interface().(error)})
			}
		}
	}
	return found
}

// wrongValues puts the near one first.
func wrongValues(value reflect.Value, depth int) (found []reflect.Value) {
	add := func(all ...interface{}) {
		for _, one := range all {
			if made := reflect.ValueOf(one).Convert(value.Type()); made.Interface() != value.Interface() {
				found = append(found, made)
			}
		}
	}
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		add(!value.Bool())
	case kind == reflect.String:
		text := value.String()
		add(text+"x", "x"+text, strings.ToUpper(text), strings.ToLower(text), "wrong")
		add(withAWordChanged(text)...)
		if depth == 0 && !strings.Contains(text, "/") { // a test may add to a path and delete the result
			add(text+" ", "")
		}
	case kind <= reflect.Int64:
		add(value.Int()+1, value.Int()-1, -value.Int(), 0, value.Int()*1000+1001)
	case kind <= reflect.Uint64:
		add(value.Uint()+1, value.Uint()-1, 0, value.Uint()*1000+1001)
	case kind == reflect.Float32 || kind == reflect.Float64:
		if number := value.Float(); math.IsNaN(number) || math.IsInf(number, 0) {
			add(0.0)
		} else {
			// The steps grow, so that one lies between any two usual tolerances.
			for _, step := range []float64{1.3e-6, 1.3e-5, 1.3e-4, 1.3e-3, 0.013, -0.013, 0.037, 0.13, 0.37, 1.3, -1.3} {
				if math.Abs(step) > 1.1e-6*math.Abs(number) {
					add(number + step)
				}
			}
			add(number*1000+1001, -number)
		}
	case value.Type() == timeType:
		moment := value.Interface().(time.Time)
		add(moment.Add(time.Second), moment.AddDate(1, 1, 1))
	case depth < deepestChanged:
		return wrongCompounds(value, depth)
	}
	return found
}

// withAWordChanged keeps the length of the text, and puts a digit for a digit.
func withAWordChanged(text string) (found []interface{}) {
	for _, at := range regexp.MustCompile(`\w\b`).FindAllStringIndex(text, 8) {
		last, others := text[at[0]], "qz"
		if last >= '0' && last <= '9' {
			others = "78"
		}
		found = append(found, text[:at[0]]+strings.ReplaceAll(others, string(last), "")[:1]+text[at[1]:])
	}
	return found
}

// fits is true for the wanted arguments, in which a NUL character stands for any one word or number.
func fits(arguments, wanted string) bool {
	if !strings.Contains(wanted, "\x00") {
		return arguments == wanted
	}
	matches, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(wanted), "\x00", `[\w.+-]*`)+"$", arguments)
	return matches
}

func wrongCompounds(value reflect.Value, depth int) (found []reflect.Value) {
	switch value.Kind() {
	case reflect.Ptr, reflect.Interface:
		return wrongTargets(value, depth)
	case reflect.Slice, reflect.Array:
		return wrongLists(value, depth)
	case reflect.Map:
		return wrongMaps(value, depth)
	case reflect.Struct:
		if !isShared(value.Type()) {
			whole := copyOf(value)
			isOpen := func(at int) bool { return value.Type().Field(at).PkgPath == "" || isOwn(value.Type()) }
			for _, change := range wrongParts(value.NumField(), depth, func(at int) reflect.Value { return field(whole, at) }) {
				if made := copyOf(value); isOpen(change.at) {
					field(made, change.at).Set(change.value)
					found = append(found, made)
				}
			}
		}
	}
	return found
}

func wrongTargets(value reflect.Value, depth int) (found []reflect.Value) {
	if value.IsNil() {
		if value.Kind() == reflect.Ptr && depth == 0 {
			found = append(found, reflect.New(value.Type().Elem()).Convert(value.Type()))
		}
		return found
	}
	inner := depth
	if value.Elem().Kind() == reflect.Ptr && value.Kind() == reflect.Ptr || value.Elem().Kind() == reflect.Interface {
		inner++ // pointers may form a circle
	}
	for _, wrong := range wrongValues(value.Elem(), inner) {
		if value.Kind() == reflect.Ptr {
			wrong = copyOf(wrong).Addr()
		}
		found = append(found, wrong.Convert(value.Type()))
	}
	if depth == 0 && (value.Kind() == reflect.Ptr || value.Elem().Kind() != reflect.Ptr) {
		found = append(found, reflect.Zero(value.Type()))
	}
	return found
}

func wrongLists(value reflect.Value, depth int) (found []reflect.Value) {
	count := value.Len()
	add := func(length int) reflect.Value {
		made := copyOf(value)
		if value.Kind() == reflect.Slice {
			made = reflect.MakeSlice(value.Type(), length, length)
			reflect.Copy(made, value)
		}
		found = append(found, made)
		return made
	}
	for _, change := range wrongParts(count, depth, value.Index) {
		add(count).Index(change.at).Set(change.value)
	}
	if value.Kind() == reflect.Slice {
		if longer := add(count + 1); count > 0 {
			longer.Index(count).Set(value.Index(count - 1))
			add(count - 1)
		}
	}
	for at := 1; at < count && at < mostParts; at++ {
		if shownAll([]reflect.Value{value.Index(0)}) != shownAll([]reflect.Value{value.Index(at)}) {
			swapped := add(count)
			swapped.Index(0).Set(value.Index(at))
			swapped.Index(at).Set(value.Index(0))
			break
		}
	}
	return found
}

func wrongMaps(value reflect.Value, depth int) (found []reflect.Value) {
	keys := sortedKeys(value, depth)
	add := func(key, item reflect.Value) {
		made := reflect.MakeMap(value.Type())
		for entries := value.MapRange(); entries.Next(); {
			made.SetMapIndex(entries.Key(), entries.Value())
		}
		made.SetMapIndex(key, item)
		found = append(found, made)
	}
	for _, change := range wrongParts(len(keys), depth, func(at int) reflect.Value { return value.MapIndex(keys[at]) }) {
		add(keys[change.at], change.value)
	}
	key, item := reflect.Zero(value.Type().Key()), reflect.Zero(value.Type().Elem())
	if len(keys) > 0 {
		key, item = keys[len(keys)-1], value.MapIndex(keys[len(keys)-1])
		add(key, reflect.Value{})
	}
	for _, other := range wrongValues(key, deepestChanged-1) {
		if !value.MapIndex(other).IsValid() {
			add(other, item)
			break
		}
	}
	return found
}

type wrongPart struct {
	at    int
	value reflect.Value
}

// wrongParts gives each chosen part one wrong value before any gets a second.
func wrongParts(count, depth int, part func(int) reflect.Value) (found []wrongPart) {
	var places []int
	var choices [][]reflect.Value
	for n := 0; n < count && n < mostFromParts; n++ {
		at := n
		if count > mostFromParts {
			at = n * (count - 1) / (mostFromParts - 1)
		}
		places, choices = append(places, at), append(choices, wrongValues(part(at), depth+1))
	}
	for rank := 0; rank < mostFromParts; rank++ {
		for n, values := range choices {
			if rank < len(values) && len(found) < mostFromParts {
				found = append(found, wrongPart{places[n], values[rank]})
			}
		}
	}
	return found
}
