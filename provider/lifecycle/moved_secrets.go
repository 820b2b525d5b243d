package lifecycle

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
)

// placeholder stands in state for a text that may be sensitive and has moved. Terraform marks a sensitive value by its
// path, and does not tell a provider. When someone reorders a list on the server, a refresh would move such a value to
// a path without a mark, and the plan would print it. So private state keeps the text.
const placeholder = "(moved in ServiceRadar, and withheld)"

// withheldKey holds the text behind each placeholder, by its place.
const withheldKey PrivateKey[map[string]string] = "withheld"

// reveal puts the withheld texts back into a state, a plan or a configuration, where ignore_changes has copied them.
func (c *Change) reveal(raw tftypes.Value) tftypes.Value {
	withheld, found := withheldKey.Load(c)
	if !found {
		return raw
	}
	return records.ReplaceTexts(raw, c.Family.Confidential, func(place, text string) string {
		if original, isWithheld := withheld[place]; isWithheld && text == placeholder {
			return original
		}
		return text
	})
}

// withholdAsIn undoes reveal: it withholds each text of raw for which model has a placeholder.
func (c *Change) withholdAsIn(model, raw tftypes.Value) tftypes.Value {
	withheld, found := withheldKey.Load(c)
	if !found {
		return raw
	}
	shown := records.Texts(model, c.Family.Confidential)
	return records.ReplaceTexts(raw, c.Family.Confidential, func(place, text string) string {
		if shown[place] == placeholder && text == withheld[place] {
			return placeholder
		}
		return text
	})
}

// withholdMoved withholds each text of refreshed state that prior state had in another place.
func (c *Change) withholdMoved(prior, refreshed tftypes.Value) tftypes.Value {
	before := records.Texts(c.reveal(prior), c.Family.Confidential)
	withheld := map[string]string{}
	refreshed = records.ReplaceTexts(refreshed, c.Family.Confidential, func(place, text string) string {
		switch {
		case text == placeholder:
			withheld[place] = before[place]
			return placeholder
		case text != before[place] && holdsTextFromElsewhere(text, place, before):
			withheld[place] = text
			return placeholder
		}
		return text
	})
	withheldKey.Delete(c)
	if len(withheld) > 0 {
		withheldKey.Store(c, withheld)
	}
	return refreshed
}

// shortestEmbedded is the least length at which a text is looked for inside others. Shorter ones are there by chance.
const shortestEmbedded = 6

func holdsTextFromElsewhere(text, place string, before map[string]string) bool {
	for otherPlace, other := range before {
		if otherPlace == place || other == "" {
			continue
		}
		embedded := len(other) >= shortestEmbedded && strings.Contains(text, other)
		if text == other || embedded {
			return true
		}
	}
	return false
}
