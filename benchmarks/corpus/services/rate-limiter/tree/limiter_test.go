package ratelimiter

import (
	"errors"
	"testing"
	"time"
)

func TestBurst(t *testing.T) {
	l, _ := setup(3, time.Second)
	if got := drain(l, "a"); got != 3 {
		t.Errorf("allowed %d, want 3", got)
	}
}

func TestRefill(t *testing.T) {
	l, clock := setup(3, time.Second)
	drain(l, "a")
	clock.Advance(2 * time.Second)
	if got := drain(l, "a"); got != 2 {
		t.Errorf("allowed %d, want 2", got)
	}
}

func TestRefillStopsAtBurst(t *testing.T) {
	l, clock := setup(3, time.Second)
	drain(l, "a")
	clock.Advance(time.Hour)
	if got := drain(l, "a"); got != 3 {
		t.Errorf("allowed %d, want 3", got)
	}
}

func TestFastPollerGetsItsShare(t *testing.T) {
	l, clock := setup(3, time.Second)
	drain(l, "a")
	allowed := 0
	for i := 0; i < 10; i++ {
		clock.Advance(400 * time.Millisecond)
		if l.Allow("a").Allowed {
			allowed++
		}
	}
	if allowed != 4 {
		t.Errorf("allowed %d in 4s, want 4", allowed)
	}
}

func TestKeysAreIndependent(t *testing.T) {
	l, _ := setup(1, time.Second)
	drain(l, "a")
	if !l.Allow("b").Allowed {
		t.Error("b was refused because of a")
	}
}

func TestOwnPlan(t *testing.T) {
	l, _ := setup(1, time.Second)
	l.SetPlan("a", Plan{Burst: 5, Every: time.Second})
	if got := drain(l, "a"); got != 5 {
		t.Errorf("allowed %d, want 5", got)
	}
}

func TestSweepKeepsBusyBuckets(t *testing.T) {
	l, clock := setup(3, time.Second)
	l.Allow("quiet")
	drain(l, "busy")
	clock.Advance(time.Second)
	if got := l.Sweep(); got != 1 {
		t.Errorf("swept %d, want 1", got)
	}
}

func TestParsePlan(t *testing.T) {
	got, err := ParsePlan("120/1m")
	if err != nil {
		t.Fatal(err)
	}
	if want := (Plan{Burst: 120, Every: 500 * time.Millisecond}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestParsePlanRejectsNonsense(t *testing.T) {
	for _, spec := range []string{"60", "0/1m", "x/1m", "60/soon"} {
		if _, err := ParsePlan(spec); !errors.Is(err, ErrBadPlan) {
			t.Errorf("ParsePlan(%q) error = %v, want ErrBadPlan", spec, err)
		}
	}
}
