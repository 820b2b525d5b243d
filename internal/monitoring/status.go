// Package monitoring holds what its two packages share: graph, which gives a check's verdict, and paging, which says who
// is told of it. They work out what ServiceRadar would do. They do no I/O, and know neither Terraform nor HTTP.
package monitoring

import (
	"slices"
)

// Status is the outcome of a node or a check.
type Status string

// The statuses. None is for a check that reports no verdict at all.
const (
	Healthy  Status = "healthy"
	Unknown  Status = "unknown"
	Degraded Status = "degraded"
	Down     Status = "down"
	None     Status = "none"
)

// Outages are the statuses that a rule may have to cover, the gravest first.
var Outages = []Status{Down, Degraded, Unknown}

// Statuses are all that a check can report.
var Statuses = []Status{Healthy, Degraded, Down, Unknown}

// Rank orders statuses from the best to the worst.
func (s Status) Rank() int { return slices.Index([]Status{Healthy, Unknown, Degraded, Down, None}, s) }
