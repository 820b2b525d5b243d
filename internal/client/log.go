package client

import (
	"fmt"
	"strconv"
	"time"
)

// Attempt is all that may be logged of one attempt at a request.
type Attempt struct {
	Method, Path string
	Status       int // 0 when no whole response came
	Elapsed      time.Duration
}

func (a Attempt) String() string {
	status := "no answer"
	if a.Status != 0 {
		status = strconv.Itoa(a.Status)
	}
	return fmt.Sprintf("%s %s: %s in %dms", a.Method, a.Path, status, a.Elapsed.Milliseconds())
}
