package provider

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// clockSlack covers the Date header's whole seconds, and clocks that differ between the server's nodes.
const clockSlack = 2 * time.Second

var keyAttribute = &family.Attribute{Name: idempotencyKey, Mode: family.Cleared, Limits: family.Limits{Format: family.FormatUUID}}

// keyOf is the configured key in lower case; "" for none.
func keyOf(values family.Record) string {
	key, _ := keyAttribute.Canonical(values[idempotencyKey]).(types.String)
	return key.ValueString()
}

// ownedKey is a key within its scope: the server keeps receipts by path.
type ownedKey struct {
	family *family.Family
	key    string
}

// createWithKey sends a create that is safe to repeat. A key stays spent for ever once its object is deleted, so it
// is followed by a chain of successors, which every run walks in the same order.
func (r *lifecycle) createWithKey(ctx context.Context, call family.Call, planned family.Record, diags *diag.Diagnostics) (remote.Written, error) {
	// Never derived from the configuration: two equal resources would share one object.
	first := uuid.New()
	if configured, err := uuid.Parse(keyOf(planned)); err == nil {
		first = configured
	}
	call.IdempotencyKey = first.String()
	otherBody := false
	for generation := 1; ; generation++ {
		written, err := r.store.Write(ctx, r.family, r.family.Create, call)
		switch client.AsError(err).Code {
		case "idempotency_conflict":
			otherBody = true
		case "idempotency_resource_deleted":
		default:
			if err == nil && otherBody {
				diags.AddAttributeWarning(path.Root(idempotencyKey), "The idempotency_key of "+r.subject(planned)+" was used before with other values",
					"It was created under a key derived from that one. This is expected when an environment is built again. "+
						"Otherwise the earlier object may still exist under another name: look for it in ServiceRadar.")
			}
			return written, err
		}
		call.IdempotencyKey = uuid.NewSHA1(first, []byte(strconv.Itoa(generation))).String()
	}
}

// lockKey keeps a create from replaying onto an object whose delete is in flight.
func (r *lifecycle) lockKey(values family.Record) (unlock func()) {
	key := keyOf(values)
	if key == "" {
		return func() {}
	}
	entry, _ := r.keyLocks.LoadOrStore(ownedKey{r.family, key}, &sync.Mutex{})
	mutex, _ := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

func (r *lifecycle) noteKeyHolder(state family.Record) {
	if key := keyOf(state); key != "" {
		r.keyHolders.Store(ownedKey{r.family, key}, state.Text(family.ID))
	}
}

func (r *lifecycle) releaseKey(state family.Record) {
	r.keyHolders.CompareAndDelete(ownedKey{r.family, keyOf(state)}, state.Text(family.ID))
}

// guardKey refuses a create that would be answered with an object that is in state already.
func (r *lifecycle) guardKey(planned family.Record, replacing *doomed, diags *diag.Diagnostics) {
	key := keyOf(planned)
	if key == "" {
		return
	}
	holder, held := r.keyHolders.Load(ownedKey{r.family, key})
	if replacing != nil && replacing.Key == key {
		holder, held = replacing.ID, true
	}
	if held {
		diags.AddAttributeError(path.Root(idempotencyKey), "The new "+r.subject(planned)+" needs a new idempotency_key", fmt.Sprintf(
			"The key belongs to %s %s, which still exists. A create with it would return that very object, and a replacement could then delete it. "+
				"Nothing was changed.\n\nSet a new UUID, or remove the argument. To keep the object instead, use `terraform untaint ADDRESS` "+
				"if it is tainted, or a moved block if its address changed.", r.family.Noun, holder))
	}
}

// claim refuses an object that another create of this run has returned.
func (r *lifecycle) claim(object family.Record, diags *diag.Diagnostics) bool {
	_, taken := r.created.LoadOrStore(object.Text(family.ID), true)
	if taken {
		diags.AddError("Two resources would share "+r.subject(object),
			"Another resource in this run has the same values and was given this object. Give each resource its own name and idempotency_key.")
	}
	return !taken
}

func adopted(written remote.Written) bool {
	inserted := family.Time(written.Object.Text(family.InsertedAt))
	return !inserted.IsZero() && inserted.Before(written.Began.Add(-clockSlack))
}

func (r *lifecycle) warnOfAdoption(object family.Record, diags *diag.Diagnostics) {
	inserted := object.Text(family.InsertedAt)
	diags.AddAttributeWarning(path.Root(idempotencyKey), "Adopted the existing "+r.subject(object), fmt.Sprintf(
		"The server answered with %s, which the same idempotency_key created at %s. Either this reconciled a create whose result an earlier run lost, "+
			"and all is well; or two states share one key, and now both manage this object: run `terraform state rm` in one of them. "+
			"The next plan shows whatever has changed since.", object.Text(family.ID), inserted))
}
