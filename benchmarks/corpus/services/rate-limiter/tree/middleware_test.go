package ratelimiter

import (
	"testing"
	"time"
)

func get(l *Limiter, path, client string) *Response {
	ok := func(w *Response, _ Request) { w.Code = StatusOK }
	r := Request{Path: path, Headers: map[string]string{}}
	if client != "" {
		r.Headers["X-Client-ID"] = client
	}
	w := &Response{Headers: map[string]string{}}
	Middleware(l, ok)(w, r)
	return w
}

func TestAllowedRequestReportsRemaining(t *testing.T) {
	l, _ := setup(3, time.Second)
	w := get(l, "/orders", "a")
	if w.Code != StatusOK {
		t.Errorf("status %d, want 200", w.Code)
	}
	if got := w.Headers["X-RateLimit-Remaining"]; got != "2" {
		t.Errorf("remaining %q, want 2", got)
	}
}

func TestRetryAfterCountsDown(t *testing.T) {
	l, clock := setup(1, 10*time.Second)
	get(l, "/orders", "a")
	clock.Advance(4 * time.Second)
	w := get(l, "/orders", "a")
	if w.Code != StatusTooManyRequests {
		t.Errorf("status %d, want 429", w.Code)
	}
	if got := w.Headers["Retry-After"]; got != "6" {
		t.Errorf("Retry-After %q, want 6", got)
	}
}

func TestAnonymousClientsShareABucket(t *testing.T) {
	l, _ := setup(1, time.Second)
	if w := get(l, "/orders", ""); w.Code != StatusOK {
		t.Errorf("status %d, want 200", w.Code)
	}
	if w := get(l, "/users", ""); w.Code != StatusTooManyRequests {
		t.Errorf("status %d, want 429", w.Code)
	}
}

func TestHealthCheckIsNotLimited(t *testing.T) {
	l, _ := setup(1, time.Second)
	drain(l, "a")
	if w := get(l, "/healthz", "a"); w.Code != StatusOK {
		t.Errorf("status %d, want 200", w.Code)
	}
}
