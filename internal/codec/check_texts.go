package codec

import (
	"iter"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/views"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/graph"
)

// templatesIn lists the strings inside values that may hold a placeholder.
func templatesIn(values ...family.View) []monitoring.Text {
	var templates []monitoring.Text
	for _, value := range values {
		value.Walk(func(v family.View) {
			text := family.AsText(v)
			if graph.MayHoldPlaceholder(text.Raw().ValueString()) {
				templates = append(templates, monitoring.Derived(PathOf(v), text.Value()))
			}
		})
	}
	return templates
}

// storedTexts visits every string of a check, so it does so only when it is asked.
func storedTexts(check views.DeclarativeCheck) iter.Seq[graph.StoredText] {
	return func(yield func(graph.StoredText) bool) {
		for _, argument := range storedArguments(check) {
			for _, text := range textsIn(argument) {
				if !yield(text) {
					return
				}
			}
		}
	}
}

// storedArguments are those whose text reaches the check on the server.
func storedArguments(check views.DeclarativeCheck) []family.View {
	var arguments []family.View
	for i, a := range check.Attribute().Fields {
		if a.Mode != family.Computed && families.DeclarativeCheck.Attribute(a.Name) != nil {
			arguments = append(arguments, family.Member(check.Object, i))
		}
	}
	if shorthand, found := ShorthandIn(check); found && !check.Nodes().IsKnown() {
		arguments = append(arguments, shorthand.View)
	}
	return arguments
}

func textsIn(argument family.View) []graph.StoredText {
	http := views.NewHTTPShorthand()
	var texts []graph.StoredText
	argument.Walk(func(v family.View) {
		// The keys of an expectation become selectors.
		if v.Attribute() != http.ExpectedJSON().Attribute() && v.Attribute() != http.ExpectedHeaders().Attribute() {
			for key, entry := range family.AsMap(family.AsText)(v).All() {
				texts = append(texts, graph.StoredText{At: PathOf(entry), Key: key, JSON: entry.Text()})
			}
		}
		if !family.AsText(v).Raw().IsNull() {
			texts = append(texts, graph.StoredText{At: PathOf(v), JSON: v.Sent()})
		}
	})
	return texts
}
