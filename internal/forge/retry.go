package forge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"
)

// longestWait is also what GitHub asks for when a limit names no time.
const longestWait = time.Minute

// pause says how long to wait after a failed try, and whether another could go better.
func pause(got reply, err error, try int) (wait time.Duration, worthIt bool) {
	wait, limited := rateLimit(got)
	if !limited {
		wait, _ = retryAfter(got.header)
	}
	passing := limited || got.status >= http.StatusInternalServerError || err != nil && !isTimeout(err) && !errors.Is(err, errTooLong)
	return max(wait, time.Duration(try*try)*250*time.Millisecond), passing && wait <= longestWait
}

// rateLimit reads how long a limit lasts. GitHub may report one as 403.
func rateLimit(got reply) (wait time.Duration, limited bool) {
	if got.status != http.StatusTooManyRequests && got.status != http.StatusForbidden {
		return 0, false
	}
	if wait, found := retryAfter(got.header); found {
		return wait, true
	}
	header := func(name string) string { return cmp.Or(got.header.Get("X-"+name), got.header.Get(name)) }
	if reset, err := strconv.ParseInt(header("RateLimit-Reset"), 10, 64); err == nil && header("RateLimit-Remaining") == "0" {
		return time.Unix(reset, 0).Sub(hostsTime(got.header)), true
	}
	return longestWait, got.status == http.StatusTooManyRequests || bytes.Contains(got.body, []byte("rate limit"))
}

func retryAfter(header http.Header) (wait time.Duration, found bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if until, err := http.ParseTime(value); err == nil {
		return until.Sub(hostsTime(header)), true
	}
	return 0, false
}

// hostsTime keeps a wrong clock here from changing the wait.
func hostsTime(header http.Header) time.Time {
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return now
	}
	return time.Now()
}

func isTimeout(err error) bool {
	failed, ok := errors.AsType[net.Error](err)
	return ok && failed.Timeout()
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
