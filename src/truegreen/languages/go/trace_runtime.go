// Package truegreen is what the markers in Go source call; see languages/markers.py.
//
// It is compiled as part of the project's module, so it uses no newer language features than Go 1.14 has.
package truegreen

import (
	"encoding/json"
	"fmt"
	"io/ioutil"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

const (
	trialVariable = "TRUEGREEN_GO_TRIAL" // the position of the trial that this process runs
	mostCalls     = 100
	mostForced    = 2000000 // times in one test, after which a loop is taken to have no end
)

type alteration struct {
	Number    int
	Tests     []testName
	Site      int
	Force     bool
	Arguments string
	Answer    int
}

type tracePlan struct {
	OuterOnly        []int `json:"outer_only"`
	ListWrongAnswers bool  `json:"list_wrong_answers"`
	Always           *alteration
	Trials           []alteration
	TrialSeconds     float64 `json:"trial_seconds"`
	Seconds          float64
}

type event struct {
	Event     string    `json:"event"`
	Test      *testName `json:"test"`
	Site      int       `json:"site"`
	Holds     bool      `json:"holds,omitempty"`
	Outer     bool      `json:"outer,omitempty"`
	Arguments string    `json:"arguments,omitempty"`
	Raised    bool      `json:"raised,omitempty"`
	Value     string    `json:"value,omitempty"`
	Wrong     []string  `json:"wrong,omitempty"`
}

var (
	plan, outerOnly, inForce = readPlan()
	reports                  = plan.Always == nil && len(plan.Trials) == 0
	file, _                  = os.OpenFile(fmt.Sprintf("%s/go-%d.jsonl", folder, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600)
)

func readPlan() (read tracePlan, outer map[int]bool, altered *alteration) {
	data, _ := ioutil.ReadFile(folder + "/plan.json")
	_ = json.Unmarshal(data, &read)
	outer = map[int]bool{}
	for _, site := range read.OuterOnly {
		outer[site] = true
	}
	if at, err := strconv.Atoi(variable(trialVariable)); err == nil && at < len(read.Trials) {
		return read, outer, &read.Trials[at]
	}
	return read, outer, read.Always
}

func write(one event, tests []testName) {
	for at := 0; at == 0 || at < len(tests); at++ {
		if len(tests) > 0 {
			one.Test = &tests[at]
		}
		line, _ := json.Marshal(one)
		_, _ = file.Write(append(line, '\n'))
	}
}

func reportOnce(key interface{}, one event) {
	lock.Lock()
	defer lock.Unlock()
	if at := here(); at.doing != describing && !at.scope.seen[key] {
		at.scope.seen[key] = true
		write(one, at.scope.tests)
	}
}

// isAltered needs the lock.
func isAltered(site int, at place) bool {
	if inForce == nil || inForce.Site != site || at.doing == describing {
		return false
	}
	for _, test := range at.scope.tests {
		for _, wanted := range inForce.Tests {
			if test.Path == wanted.Path && strings.HasPrefix(test.full()+"/", wanted.full()+"/") {
				return true
			}
		}
	}
	return plan.Always != nil
}

// Hit reports that a statement runs.
func Hit(site int) {
	if reports {
		reportOnce(site, event{Event: "hit", Site: site})
	}
}

// Condition returns the value that a condition is to have.
func Condition(site int, holds bool) bool {
	if reports {
		key := site
		if holds {
			key = -1 - site
		}
		reportOnce(key, event{Event: "condition", Site: site, Holds: holds})
		return holds
	}
	lock.Lock()
	defer lock.Unlock()
	at := here()
	if !isAltered(site, at) {
		return holds
	}
	if at.scope.forced++; at.scope.forced > mostForced {
		panic("a forced condition made a loop endless")
	}
	return inForce.Force
}

// Caught reports a handler, if what it tested is an error.
func Caught(site int, tested interface{}) {
	if _, is := tested.(error); is && !isNil(reflect.ValueOf(tested)) {
		Recovered(site, tested)
	}
}

// Recovered reports and returns the result of recover.
func Recovered(site int, value interface{}) interface{} {
	if reports && value != nil {
		lock.Lock()
		at := here()
		lock.Unlock()
		if at.doing != describing {
			var text string
			at.describe(func() { text = shownError(value) })
			reportOnce(fmt.Sprint(site, " ", text), event{Event: "caught", Site: site, Value: text})
		}
	}
	return value
}

func (at place) describe(action func()) {
	defer setLabel(getLabel())
	setLabel(at.scope.labels[describing])
	action()
}

// Call is one call of a marked function.
type Call struct {
	site      int
	at        place
	label     unsafe.Pointer
	tests     []testName
	isWanted  bool // it is to be reported or altered
	arguments string
}

// Begin starts a call. A method's receiver is its first argument.
func Begin(site int, arguments ...interface{}) *Call {
	lock.Lock()
	at := here()
	call := &Call{site: site, at: at, label: getLabel(), tests: at.scope.tests}
	if at.doing == outside || (at.doing == inside && !outerOnly[site]) {
		at.scope.calls[site]++
		call.isWanted = isAltered(site, at) || (reports && at.scope.calls[site] <= mostCalls)
	}
	lock.Unlock()
	if call.isWanted {
		at.describe(func() { call.arguments = shownAll(valuesOf(arguments)) })
		call.isWanted = reports || fits(call.arguments, inForce.Arguments)
	}
	if at.doing == outside {
		setLabel(at.scope.labels[inside])
	}
	return call
}

// End is deferred. It takes a pointer to each of the function's results.
func (call *Call) End(pointers ...interface{}) {
	if call.at.doing == outside {
		setLabel(call.label)
	}
	if !call.isWanted {
		return
	}
	given := answer{panicked: recover()}
	for _, pointer := range valuesOf(pointers) {
		given.results = append(given.results, pointer.Elem())
	}
	call.at.describe(func() {
		if reports {
			call.report(given)
		} else if wrong := wrongAnswers(given); inForce.Answer < len(wrong) {
			given.panicked = wrong[inForce.Answer].panicked
			for at, result := range wrong[inForce.Answer].results {
				given.results[at].Set(result)
			}
		}
	})
	if given.panicked != nil {
		panic(given.panicked)
	}
}

func (call *Call) report(given answer) {
	one := event{Event: "call", Site: call.site, Outer: call.at.doing == outside, Arguments: call.arguments}
	one.Raised, one.Value = given.failure() != nil, given.shown()
	if one.Outer && plan.ListWrongAnswers {
		for _, wrong := range wrongAnswers(given) {
			one.Wrong = append(one.Wrong, wrong.shownBeside(given))
		}
	}
	write(one, call.tests)
}
