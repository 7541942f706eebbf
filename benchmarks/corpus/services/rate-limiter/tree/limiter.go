package ratelimiter

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrBadPlan is wrapped by every error from ParsePlan.
var ErrBadPlan = errors.New("bad plan")

// ParsePlan reads a plan such as "60/1m": sixty requests a minute.
func ParsePlan(spec string) (Plan, error) {
	count, window, ok := strings.Cut(spec, "/")
	if !ok {
		return Plan{}, fmt.Errorf("%w: %q has no window", ErrBadPlan, spec)
	}
	n, err := strconv.Atoi(count)
	if err != nil || n <= 0 {
		return Plan{}, fmt.Errorf("%w: count %q", ErrBadPlan, count)
	}
	d, err := time.ParseDuration(window)
	if err != nil || d < time.Duration(n) {
		return Plan{}, fmt.Errorf("%w: window %q", ErrBadPlan, window)
	}
	return Plan{Burst: n, Every: d / time.Duration(n)}, nil
}

// Limiter keeps one bucket for each key. It is safe for concurrent use.
type Limiter struct {
	mu       sync.Mutex
	now      func() time.Time
	fallback Plan
	plans    map[string]Plan
	buckets  map[string]*bucket
}

// New returns a limiter that gives every key the same plan until told otherwise.
func New(plan Plan, now func() time.Time) *Limiter {
	return &Limiter{now: now, fallback: plan, plans: map[string]Plan{}, buckets: map[string]*bucket{}}
}

// SetPlan moves a key to its own plan, with a full bucket.
func (l *Limiter) SetPlan(key string, plan Plan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.plans[key] = plan
	delete(l.buckets, key)
}

// Allow spends one of the key's tokens if it has any.
func (l *Limiter) Allow(key string) Decision {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	b, ok := l.buckets[key]
	if !ok {
		plan, own := l.plans[key]
		if !own {
			plan = l.fallback
		}
		b = newBucket(plan, now)
		l.buckets[key] = b
	}
	return b.take(now)
}

// Sweep forgets buckets that have refilled, and says how many went.
func (l *Limiter) Sweep() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, swept := l.now(), 0
	for key, b := range l.buckets {
		if b.full(now) {
			delete(l.buckets, key)
			swept++
		}
	}
	return swept
}
