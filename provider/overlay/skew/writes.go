package skew

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/provider/lifecycle"
)

// creator leaves out the defaults that the server would choose itself.
type creator struct{ next lifecycle.Creator }

// Create then resets whatever the server has given another value than its contract says.
func (o creator) Create(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (family.Record, error) {
	omitted := family.Record{}
	sent := withoutNestedDefaults(c.Family, w.Call.Values, nil)
	for name, value := range w.Call.Values {
		if a := c.Family.Attribute(name); a != nil && family.Null(c.Config[name]) && a.IsContractDefault(value) {
			omitted[name] = value
			delete(sent, name)
		}
	}
	w.Call.Values = sent
	object, err := o.next.Create(ctx, c, w)
	if err != nil {
		return object, err
	}
	maps.DeleteFunc(omitted, func(name string, value attr.Value) bool {
		a := c.Family.Attribute(name)
		return a.Replaces || a.Strict || a.Satisfies(value, object[name])
	})
	if len(omitted) == 0 {
		return object, nil
	}
	reset := *c
	reset.State = object
	outcome, err := c.Writer.Write(ctx, &reset, lifecycle.Write{Operation: c.Family.Update, Call: family.Call{Values: omitted}, Target: omitted})
	if err != nil {
		return object, err
	}
	return outcome.Object, nil
}

// writer leaves out nested defaults, and what only state has yet to learn.
type writer struct{ next lifecycle.Writer }

// Write implements lifecycle.Writer.
func (o writer) Write(ctx context.Context, c *lifecycle.Change, w lifecycle.Write) (lifecycle.Outcome, error) {
	if len(w.Call.Values) == 0 {
		return o.next.Write(ctx, c, w)
	}
	w.Call.Values = withoutNestedDefaults(c.Family, w.Call.Values, c.State)
	newToState := newToState(c, w.Call.Values)
	if len(newToState) == 0 {
		return o.next.Write(ctx, c, w)
	}
	object, err := c.Store.Get(ctx, c.Family, c.State)
	if err != nil {
		return lifecycle.Outcome{}, err
	}
	for _, a := range newToState {
		if a.Same(w.Call.Values[a.Name], object[a.Name]) {
			delete(w.Call.Values, a.Name)
		}
	}
	if len(w.Call.Values) == 0 && len(w.Call.Material) == 0 {
		return lifecycle.Outcome{Object: object}, nil
	}
	return o.next.Write(ctx, c, w)
}

// newToState lists the arguments that state lacks, and that the server may well hold as they are to be written.
func newToState(c *lifecycle.Change, values family.Record) []*family.Attribute {
	var found []*family.Attribute
	for name, value := range values {
		a := c.Family.Attribute(name)
		if a != nil && !a.Strict && c.Prior != nil && family.Null(c.Prior[name]) && (a.Replaces || a.IsContractDefault(value)) {
			found = append(found, a)
		}
	}
	return found
}

func withoutNestedDefaults(f *family.Family, values, state family.Record) family.Record {
	lean := maps.Clone(values)
	for name, value := range values {
		if a := f.Attribute(name); a != nil && a.Strict {
			lean[name] = a.WithoutContractDefaults(value, state[name])
		}
	}
	return lean
}
