module example.com/ratelimiter

go 1.21
