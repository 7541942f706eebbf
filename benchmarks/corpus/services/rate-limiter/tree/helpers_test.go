package ratelimiter

import "time"

type fakeClock struct{ t time.Time }

func (c *fakeClock) Now() time.Time { return c.t }

func (c *fakeClock) Advance(d time.Duration) { c.t = c.t.Add(d) }

func setup(burst int, every time.Duration) (*Limiter, *fakeClock) {
	clock := &fakeClock{t: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)}
	return New(Plan{Burst: burst, Every: every}, clock.Now), clock
}

// drain spends all of a key's tokens and returns how many there were.
func drain(l *Limiter, key string) int {
	n := 0
	for n < 1000 && l.Allow(key).Allowed {
		n++
	}
	return n
}
