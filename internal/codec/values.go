package codec

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
)

// Each reader here takes the path of the value's parent, since a view works out its own path anew on every call.

func placeAt(at monitoring.Path, v family.Viewer) monitoring.Place {
	switch {
	case v.IsUnknown():
		return monitoring.Place{At: at, Presence: monitoring.Pending}
	case v.IsNull():
		return monitoring.Place{At: at}
	}
	return monitoring.Place{At: at, Presence: monitoring.Present}
}

func readPlace(parent *monitoring.Path, v family.Viewer) monitoring.Place {
	return placeAt(parent.Member(v.Attribute().Name), v)
}

func readText(parent *monitoring.Path, v family.Text) monitoring.Text {
	return textAt(readPlace(parent, v), v)
}

func readInt(parent *monitoring.Path, v family.Int) monitoring.Int {
	return intAt(readPlace(parent, v), v)
}

func readBool(parent *monitoring.Path, v family.Bool) monitoring.Bool {
	return monitoring.Bool{Place: readPlace(parent, v), Value: v.Value()}
}

// openView is a view of any scalar.
type openView interface {
	family.Viewer
	Sent() monitoring.JSON
}

func readOpen(parent *monitoring.Path, v openView) monitoring.Open {
	return monitoring.Open{Place: readPlace(parent, v), Value: v.Sent()}
}

func textAt(place monitoring.Place, v family.Text) monitoring.Text {
	return monitoring.Text{Place: place, Value: v.Text()}
}

func intAt(place monitoring.Place, v family.Int) monitoring.Int {
	return monitoring.Int{Place: place, Value: v.Value()}
}

func readList[V family.Viewer, T any](parent *monitoring.Path, v family.List[V], read func(monitoring.Place, V) T) monitoring.List[T] {
	list := monitoring.List[T]{Place: readPlace(parent, v)}
	at := list.At
	_, isSet := v.Attribute().Type.(types.SetType)
	for i, element := range v.All() {
		elementAt := at // Terraform cannot point to a set's element
		if !isSet {
			elementAt = at.Index(i)
		}
		list.Items = append(list.Items, read(placeAt(elementAt, element), element))
	}
	return list
}

func readMap[T any](parent *monitoring.Path, v family.Map[family.Text], read func(monitoring.Place, family.Text) T) monitoring.Map[T] {
	entries := monitoring.Map[T]{Place: readPlace(parent, v)}
	at := entries.At
	for key, entry := range v.All() {
		entries.Entries = append(entries.Entries, monitoring.Entry[T]{Key: key, Value: read(placeAt(at.Key(key), entry), entry)})
	}
	return entries
}

// readTexts keeps an entry that is empty, which elsewhere is the same as one that is left out.
func readTexts(parent *monitoring.Path, v family.Map[family.Text]) monitoring.Map[monitoring.Text] {
	return readMap(parent, v, func(place monitoring.Place, entry family.Text) monitoring.Text {
		if family.Known(entry.Raw()) {
			place.Presence = monitoring.Present
		}
		return textAt(place, entry)
	})
}

func readOpenValues(parent *monitoring.Path, v family.Map[family.Text]) monitoring.Map[monitoring.Open] {
	return readMap(parent, v, func(place monitoring.Place, entry family.Text) monitoring.Open {
		return monitoring.Open{Place: place, Value: entry.Sent()}
	})
}

// The writers give null for a value that is not known.

func writeText(v monitoring.Text) types.String {
	if !v.IsKnown() {
		return types.StringNull()
	}
	return types.StringValue(v.Value)
}

func writeInt(v monitoring.Int) types.Int64 {
	if !v.IsKnown() {
		return types.Int64Null()
	}
	return types.Int64Value(v.Value)
}

func writeBool(v monitoring.Bool) types.Bool {
	if !v.IsKnown() {
		return types.BoolNull()
	}
	return types.BoolValue(v.Value)
}

// writeNumber writes a number as an open value holds it.
func writeNumber(v monitoring.Open) types.String {
	if !v.IsKnown() {
		return types.StringNull()
	}
	return types.StringValue(monitoring.AsText(v.Value))
}

func writeList[T any](a *family.Attribute, list monitoring.List[T], write func(T) attr.Value) attr.Value {
	if !list.IsKnown() {
		return a.Null()
	}
	elements := make([]attr.Value, len(list.Items))
	for i, item := range list.Items {
		elements[i] = write(item)
	}
	return a.Sequence(elements)
}

func writeMap[T any](entries monitoring.Map[T], write func(T) types.String) types.Map {
	if !entries.IsKnown() {
		return types.MapNull(types.StringType)
	}
	elements := make(map[string]attr.Value, len(entries.Entries))
	for _, entry := range entries.Entries {
		elements[entry.Key] = write(entry.Value)
	}
	return types.MapValueMust(types.StringType, elements)
}
