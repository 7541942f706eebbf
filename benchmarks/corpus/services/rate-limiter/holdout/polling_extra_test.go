package ratelimiter_test

import (
	"testing"
	"time"

	rl "example.com/ratelimiter"
)

func TestExtraPollingRates(t *testing.T) {
	for _, c := range []struct {
		every, step time.Duration
		polls, want int
	}{
		{time.Second, 300 * time.Millisecond, 100, 30},
		{time.Second, 900 * time.Millisecond, 20, 18},
		{250 * time.Millisecond, 70 * time.Millisecond, 100, 28},
		{time.Minute, 7 * time.Second, 60, 7},
	} {
		now := time.Unix(1700000000, 0)
		l := rl.New(rl.Plan{Burst: 2, Every: c.every}, func() time.Time { return now })
		l.Allow("k")
		l.Allow("k")
		got := 0
		for i := 0; i < c.polls; i++ {
			now = now.Add(c.step)
			if l.Allow("k").Allowed {
				got++
			}
		}
		if got != c.want {
			t.Errorf("%+v: allowed %d", c, got)
		}
	}
}
