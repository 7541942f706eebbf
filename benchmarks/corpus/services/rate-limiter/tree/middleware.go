package ratelimiter

import (
	"strconv"
	"time"
)

// Statuses that the gateway answers with.
const (
	StatusOK              = 200
	StatusTooManyRequests = 429
)

// Request is a call as the gateway hands it over.
type Request struct {
	Path    string
	Headers map[string]string
}

// Response is filled in by each handler of the chain.
type Response struct {
	Code    int
	Headers map[string]string
	Body    string
}

// Handler is one step of the gateway's chain.
type Handler func(w *Response, r Request)

// Middleware limits requests by their X-Client-ID header.
func Middleware(l *Limiter, next Handler) Handler {
	return func(w *Response, r Request) {
		if r.Path == "/healthz" {
			next(w, r)
			return
		}
		key := r.Headers["X-Client-ID"]
		if key == "" {
			key = "anonymous"
		}
		d := l.Allow(key)
		w.Headers["X-RateLimit-Remaining"] = strconv.Itoa(d.Remaining)
		if !d.Allowed {
			seconds := (d.RetryAfter + time.Second - 1) / time.Second
			w.Headers["Retry-After"] = strconv.Itoa(int(seconds))
			w.Code, w.Body = StatusTooManyRequests, "rate limit exceeded"
			return
		}
		next(w, r)
	}
}
