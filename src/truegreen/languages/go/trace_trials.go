package truegreen

// Runs each trial by starting the test binary again, so that nothing is compiled and no state is shared.

import (
	"context"
	"fmt"
	"io/ioutil"
	"os"
	"os/exec"
	"path"
	"regexp"
	"sort"
	"strings"
	"sync"
	"time"
)

var (
	trialsOnce sync.Once
	statusLine = regexp.MustCompile(`(?m)(?:=== (RUN) +|--- (PASS|FAIL|SKIP): )(\S+)`)
	writesFile = regexp.MustCompile(`^-test\.(testlogfile|\w+profile|gocoverdir)=`)
)

// RunTrials is called by each test file while its package is initialised.
func RunTrials(file string) bool {
	if planned, err := os.Stat(folder + "/plan.json"); err == nil && !isInsideTest && variable(trialVariable) == "" {
		trialsOnce.Do(func() { runTrials(path.Dir(file), planned.ModTime().Add(seconds(plan.Seconds))) })
	}
	return true
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

func runTrials(directory string, deadline time.Time) {
	controls := map[string]map[string]string{} // a test may need another that the trial leaves out
	for position, trial := range plan.Trials {
		var tests []testName
		names := map[string]bool{}
		for _, test := range trial.Tests {
			if path.Dir(test.Path) == directory && len(test.Name) > 0 {
				tests, names[test.Name[0]] = append(tests, test), true
			}
		}
		if len(tests) == 0 || (position > 0 && time.Now().After(deadline)) {
			continue
		}
		statuses, key := statusesOf(position, names), pattern(names)
		if position == 0 {
			controls[key] = statuses
		}
		for _, test := range tests {
			status := statuses[test.full()]
			failed := status == "FAIL" || status == "RUN"
			if failed && controls[key] == nil {
				controls[key] = statusesOf(0, names)
			}
			if status == "PASS" || (failed && controls[key][test.full()] == "PASS") {
				write(event{Event: "trial", Site: trial.Number, Holds: !failed}, []testName{test})
			}
		}
	}
}

func pattern(names map[string]bool) string {
	var all []string
	for name := range names {
		all = append(all, name)
	}
	sort.Strings(all)
	return "^(" + strings.Join(all, "|") + ")$"
}

// statusesOf gives the last status of each test. A panic ends the process, so unfinished tests get another.
func statusesOf(position int, names map[string]bool) map[string]string {
	statuses := map[string]string{}
	for before := len(names) + 1; len(names) > 0 && len(names) < before; {
		output := outputOf(position, names)
		hasCulprit := strings.Contains(output, "\npanic: ") && strings.Contains(output, "--- FAIL: ")
		for _, line := range statusLine.FindAllStringSubmatch(output, -1) {
			if line[1] == "" || !hasCulprit {
				statuses[line[3]] = line[1] + line[2]
			}
		}
		left := map[string]bool{}
		for name := range names {
			if statuses[name] == "" {
				left[name] = true
			}
		}
		before, names = len(names), left
	}
	return statuses
}

func outputOf(position int, names map[string]bool) string {
	program, _ := os.Executable()
	output, err := ioutil.TempFile(folder, "output")
	if err != nil {
		return ""
	}
	defer os.Remove(output.Name())
	defer output.Close()
	arguments := []string{"-test.v=true", "-test.run=" + pattern(names)}
	for _, one := range os.Args[1:] {
		if !writesFile.MatchString(one) && !strings.HasPrefix(one, "-test.v=") && !strings.HasPrefix(one, "-test.run=") {
			arguments = append(arguments, one)
		}
	}
	limit, cancel := context.WithTimeout(context.Background(), seconds(plan.TrialSeconds))
	defer cancel()
	command := exec.CommandContext(limit, program, arguments...)
	command.Env = append(os.Environ(), fmt.Sprint(trialVariable, "=", position))
	command.Stdout, command.Stderr = output, output
	_ = command.Run()
	data, _ := ioutil.ReadFile(output.Name())
	return string(data)
}
