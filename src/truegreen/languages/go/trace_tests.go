package truegreen

// Knows which test each goroutine belongs to. It uses profiler labels, since a new goroutine inherits them.

import (
	"context"
	"encoding/json"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// Tells a process that a test started, and the runtime of another module, which tests are running.
const testVariable = "TRUEGREEN_TRACED_GO_TEST"

//go:linkname getLabel runtime/pprof.runtime_getProfLabel
func getLabel() unsafe.Pointer

//go:linkname setLabel runtime/pprof.runtime_setProfLabel
func setLabel(unsafe.Pointer)

type testName struct {
	Path string   `json:"path"`
	Name []string `json:"name"`
	Row  string   `json:"row"`
}

func (t testName) full() string { return strings.TrimSuffix(strings.Join(t.Name, "/")+"/"+t.Row, "/") }

// What a goroutine is doing.
const (
	outside    = iota // no marked function is running
	inside            // one is
	describing        // the runtime is running the project's code, which is not traced
)

// A scope is one test, or all that are running when a goroutine belongs to none of them.
type scope struct {
	tests  []testName
	labels [3]unsafe.Pointer
	ended  bool
	seen   map[interface{}]bool
	calls  map[int]int
	forced int
}

type place struct {
	scope *scope
	doing int
}

var (
	lock         sync.Mutex // guards the variables below, and every scope
	places       = map[unsafe.Pointer]place{}
	paths        = map[string]string{} // by the name of a top-level test
	running      []*scope
	shared       = newScope(nil)
	sharedText   string
	isInsideTest = variable(testVariable) != ""
)

func variable(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

func newScope(tests []testName) *scope {
	made := &scope{}
	made.reset(tests)
	defer setLabel(getLabel())
	for doing := range made.labels {
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("truegreen", "test")))
		made.labels[doing] = getLabel()
		places[getLabel()] = place{made, doing}
	}
	return made
}

func (s *scope) reset(tests []testName) {
	s.tests, s.seen, s.calls, s.forced = tests, map[interface{}]bool{}, map[int]int{}, 0
}

// here needs the lock.
func here() place {
	found := places[getLabel()]
	if found.scope != nil && found.scope != shared && !found.scope.ended {
		return found
	}
	if len(paths) == 0 {
		if text := variable(testVariable); text != sharedText {
			var tests []testName
			_ = json.Unmarshal([]byte(text), &tests)
			shared.reset(tests)
			sharedText = text
		}
	}
	return place{shared, found.doing}
}

// Test is called at the start of every function that takes a test.
func Test(t interface {
	Name() string
	Cleanup(func())
}, path string) {
	defer func() { _ = recover() }() // a helper may be given a nil or hand-made test
	if end := start(t.Name(), path); end != nil {
		t.Cleanup(end)
	}
}

// Example returns the function to call when the example ends.
func Example(name, path string) func() {
	if end := start(name, path); end != nil {
		return end
	}
	return func() {}
}

func start(full, path string) func() {
	lock.Lock()
	defer lock.Unlock()
	if isInsideTest || full == "" {
		return nil
	}
	for _, other := range running {
		if other.tests[0].full() == full {
			return nil
		}
	}
	pieces := append(strings.SplitN(full, "/", 2), "")
	if paths[pieces[0]] == "" {
		paths[pieces[0]] = path
	}
	own := newScope([]testName{{paths[pieces[0]], pieces[:1], pieces[1]}})
	setLabel(own.labels[outside])
	setRunning(append(running, own))
	if reports {
		write(event{Event: "test"}, own.tests)
	}
	return func() { finish(own) }
}

func finish(own *scope) {
	lock.Lock()
	defer lock.Unlock()
	own.ended, own.seen, own.calls = true, nil, nil
	var others []*scope
	for _, other := range running {
		if other != own {
			others = append(others, other)
		}
	}
	setRunning(others)
}

// setRunning shares the innermost tests that are running: the latest ones, if very many wait to run in parallel.
func setRunning(scopes []*scope) {
	const most = 50
	var tests []testName
	holdsARow := map[string]bool{}
	for at := len(scopes) - 1; at >= 0 && len(tests) < most; at-- {
		test := scopes[at].tests[0]
		if !holdsARow[test.full()+"/"] {
			tests = append(tests, test)
		}
		holdsARow[test.full()[:strings.LastIndex("/"+test.full(), "/")]] = true
	}
	running = scopes
	shared.reset(tests)
	if text, _ := json.Marshal(tests); len(tests) > 0 {
		_ = syscall.Setenv(testVariable, string(text))
	} else {
		_ = syscall.Unsetenv(testVariable)
	}
}
