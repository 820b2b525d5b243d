// Package wholeplan judges the estate that a plan will leave.
//
// A provider is called for one object at a time, in any order, and is not told when a plan ends. So each call adds its
// object to a picture. One that sees a fault so far waits until the run has gone quiet, and then reports for all.
package wholeplan

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/codec"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/findings"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/hooks/route"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// quiet is how long no other call must have been under way for the picture to count as whole.
const quiet = 300 * time.Millisecond

// Watch is the overlay that checks, rules and routes share in one run.
type Watch struct {
	lifecycle.Base

	happening happening

	mutex   sync.Mutex
	picture picture
	// hasWaiter keeps a second call from waiting, which would take one of Terraform's few slots from the objects to come.
	hasWaiter bool
	// hasFault says that the waiter has more to report than outages, and so needs the channels of every step.
	hasFault bool
}

// Review is silent once an apply has begun. It passes over the second plan of a replacement, whose warnings Terraform drops.
func (w *Watch) Review(ctx context.Context, c *lifecycle.Change) {
	if c.Diags.HasError() || c.Store.HasWritten() || c.Replacement != nil {
		return
	}
	edit := codec.Edit(c.Family, c.Prior, c.Planned, "(known after apply) "+rand.Text()[:4])
	server, err := readServer(ctx, c.Store, c.Family, catalog.RoughlyLinkedOnce)
	if err == nil && needsChecks(edit) {
		server.Checks, err = catalog.ChecksOnce(ctx, c.Store)
	}
	if err != nil {
		w.warnUnread(c, err)
		return
	}
	if !w.add(c, server, edit, w.happening.look(ctx, c)) {
		return
	}
	isQuiet := c.Store.AwaitQuiet(ctx, quiet)
	hasFault := w.sawFault()
	if isQuiet && hasFault {
		server, err = readServer(ctx, c.Store, c.Family, catalog.LinkedOnce)
	}
	if err != nil {
		w.warnUnread(c, err)
	}

	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.hasWaiter = false
	w.hasFault = w.hasFault && !hasFault
	if !isQuiet || c.Store.HasWritten() {
		return
	}
	w.picture.reportOutages(c)
	if hasFault && err == nil {
		w.picture.report(c, server.Routing, edit)
	}
}

func (w *Watch) sawFault() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.hasFault
}

// add puts an edit into the picture, and reports whether its call is to wait.
func (w *Watch) add(c *lifecycle.Change, server server, edit paging.Edit, outages *outageEdit) (waits bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.picture.add(server, edit, codec.AcceptedFindings(c.Planned))
	if change, isRoute := edit.(paging.RouteEdit); isRoute && route.MakesPolicy(c, server.Routing) && change.After.OwnPolicy.RepeatCount > 0 {
		w.picture.newPolicies = append(w.picture.newPolicies, *change.After)
	}
	bearsOnOutage := w.picture.addOutages(outages)
	w.hasFault = w.hasFault || w.picture.hasFaultAround(edit)
	waits = !w.hasWaiter && (w.hasFault || bearsOnOutage)
	w.hasWaiter = w.hasWaiter || waits
	return waits
}

// warnUnread says once that the plan could not be judged, so that silence always means that it was.
func (w *Watch) warnUnread(c *lifecycle.Change, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	isAccepted := findings.NobodyIsTold.IsAccepted(codec.AcceptedFindings(c.Planned))
	if !isAccepted && w.picture.markReported(reportKey{code: "unread"}) {
		c.Diags.AddWarning("Who would be told of an outage could not be read", err.Error()+"\n\n"+sureAnswer)
	}
}
