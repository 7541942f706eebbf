// Package ratelimiter limits requests per client with token buckets.
package ratelimiter

import "time"

// Plan is a client's allowance: Burst requests at once, and one more Every so often.
type Plan struct {
	Burst int
	Every time.Duration
}

// Decision is the answer to one request.
type Decision struct {
	Allowed    bool
	Remaining  int
	RetryAfter time.Duration
}

type bucket struct {
	plan   Plan
	tokens int
	last   time.Time
}

func newBucket(plan Plan, now time.Time) *bucket {
	return &bucket{plan: plan, tokens: plan.Burst, last: now}
}

func (b *bucket) refill(now time.Time) {
	elapsed := now.Sub(b.last)
	if elapsed <= 0 {
		return
	}
	earned := int(elapsed / b.plan.Every)
	b.tokens = min(b.tokens+earned, b.plan.Burst)
	b.last = now
}

func (b *bucket) take(now time.Time) Decision {
	b.refill(now)
	if b.tokens == 0 {
		return Decision{RetryAfter: b.last.Add(b.plan.Every).Sub(now)}
	}
	b.tokens--
	return Decision{Allowed: true, Remaining: b.tokens}
}

// full reports whether the bucket would be back at its burst size by now.
func (b *bucket) full(now time.Time) bool {
	missing := b.plan.Burst - b.tokens
	return now.Sub(b.last) >= time.Duration(missing)*b.plan.Every
}
