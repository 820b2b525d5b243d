package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// PrivateState is a resource's private state: one JSON object, of which each overlay owns some members. Any member can
// be missing, since older state and tainted objects have none.
type PrivateState map[string]json.RawMessage

// PrivateKey names a member of PrivateState, and gives its type. Releases have stored these names, so they must stay.
type PrivateKey[T any] string

// Load returns the member, and whether there is one. A member of another type counts as missing.
func (k PrivateKey[T]) Load(c *Change) (value T, found bool) {
	stored := c.Private[string(k)]
	if stored == nil {
		return value, false
	}
	err := json.Unmarshal(stored, &value)
	return value, err == nil
}

// Store sets the member.
func (k PrivateKey[T]) Store(c *Change, value T) {
	c.Private[string(k)] = json.RawMessage(family.Document(value))
}

// Delete removes the member.
func (k PrivateKey[T]) Delete(c *Change) { delete(c.Private, string(k)) }

const entryKey PrivateKey[string] = "entry"

// Entry returns a random name for the object's entry in state, which tells two entries apart when both hold the same object.
func (c *Change) Entry() string {
	entry, _ := entryKey.Load(c)
	return entry
}

// entryID identifies one entry of a state.
type entryID struct{ objectID, entry string }

func (c *Change) entryID(objectID string) entryID {
	return entryID{objectID: objectID, entry: c.Entry()}
}

// frameworkKey is where the framework keeps the whole of PrivateState.
const frameworkKey = "serviceradar"

// privateData is implemented by a type that the framework does not export.
type privateData interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func (c *Change) loadPrivate(ctx context.Context, data privateData) {
	stored, problems := data.GetKey(ctx, frameworkKey)
	c.Diags.Append(problems...)
	c.Private = family.Members(string(stored))
}

func (c *Change) storePrivate(ctx context.Context, data privateData) {
	c.Diags.Append(data.SetKey(ctx, frameworkKey, []byte(family.Document(c.Private)))...)
}
