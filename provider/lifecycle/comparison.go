package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
)

// Normalizer undoes what a server adds to values in ways that the contract cannot describe. Its methods do no I/O.
type Normalizer interface {
	// NormalizeConfig returns values from a configuration, a plan or state in the form in which they are compared.
	NormalizeConfig(values family.Record) family.Record
	// NormalizeRemote returns the server's object as a configuration would declare it.
	// known is state as NormalizeConfig gives it, or nil.
	NormalizeRemote(object, known family.Record) family.Record
}

// Fetcher is a Normalizer that needs something from the server first.
type Fetcher interface {
	// Fetch returns the Normalizer that is ready for the given records.
	Fetch(ctx context.Context, store *remote.Store, values ...family.Record) Normalizer
}

// FetchNormalizer returns n with all that it needs for the given records. For a nil n it returns one that changes nothing.
func FetchNormalizer(ctx context.Context, n Normalizer, store *remote.Store, values ...family.Record) Normalizer {
	if fetcher, ok := n.(Fetcher); ok {
		return fetcher.Fetch(ctx, store, values...)
	}
	if n == nil {
		return noNormalizer{}
	}
	return n
}

type noNormalizer struct{}

func (noNormalizer) NormalizeConfig(values family.Record) family.Record    { return values }
func (noNormalizer) NormalizeRemote(object, _ family.Record) family.Record { return object }

// Comparison compares a family's records. It does no I/O.
type Comparison struct {
	Normalizer
	family *family.Family
}

// Compare fetches whatever is needed to compare the given records.
func (p *Parts) Compare(ctx context.Context, values ...family.Record) Comparison {
	return Comparison{Normalizer: FetchNormalizer(ctx, p.Normalizer, p.Store, values...), family: p.Family}
}

// Changed names the attributes, of those given, that mean something else in a plan than in state.
func (c Comparison) Changed(prior, planned family.Record, names []string) []string {
	wanted := c.NormalizeConfig(planned)
	actual := c.NormalizeConfig(prior)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return family.FullyKnown(wanted[name]) && c.family.Attribute(name).Satisfies(wanted[name], actual[name])
	})
}

// Drifted names the attributes, of those given, in which the server's object differs from state.
func (c Comparison) Drifted(state, object family.Record, names []string) []string {
	wanted := c.NormalizeConfig(state)
	actual := c.NormalizeRemote(object, wanted)
	// State that is older than an argument lacks it, which is no sign of an edit.
	isNewToState := func(name string) bool {
		return family.Null(wanted[name]) && c.family.Attribute(name).IsContractDefault(actual[name])
	}
	return slices.DeleteFunc(c.unsatisfied(wanted, actual, names), isNewToState)
}

// Unmet names the attributes, of those given, in which the server's object is not what a write asked for.
func (c Comparison) Unmet(sent, object family.Record, names []string) []string {
	return c.unsatisfied(c.NormalizeConfig(sent), c.NormalizeRemote(object, nil), names)
}

func (c Comparison) unsatisfied(wanted, actual family.Record, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return c.family.Attribute(name).Satisfies(wanted[name], actual[name])
	})
}

// LeftAlone reports whether values ask the server to keep what it has for an attribute.
func LeftAlone(a *family.Attribute, values family.Record) bool {
	return a.Mode == family.LeftAlone && family.Null(a.Canonical(values[a.Name]))
}

// Watched names what only a person changes in an object: the arguments that can be updated, and the Markers.
func (p *Parts) Watched(state family.Record) []string {
	names := slices.DeleteFunc(p.Family.Writable(), func(name string) bool {
		a := p.Family.Attribute(name)
		return a.Replaces || LeftAlone(a, state)
	})
	return append(names, slices.Sorted(maps.Keys(p.Markers))...)
}
