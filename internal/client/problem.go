package client

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// problem is any of ServiceRadar's error bodies, in one shape.
type problem struct {
	native  bool
	code    string
	message string
	details []Detail
}

// parseProblem reads an error's body. It returns the zero problem for a body that is not one of ServiceRadar's.
func parseProblem(body []byte) problem {
	var flat api.Problem
	if err := json.Unmarshal(body, &flat); err == nil {
		return flatProblem(flat)
	}
	var document api.JSONAPIProblem
	if err := json.Unmarshal(body, &document); err != nil || len(document.Errors) == 0 {
		return problem{}
	}
	return jsonAPIProblem(document)
}

func flatProblem(flat api.Problem) problem {
	p := problem{code: text(flat.Error), message: cmp.Or(text(flat.Message), text(flat.ErrorDescription))}
	p.native = p.code != ""
	if flat.Errors != nil {
		p.message = flat.Errors.Detail
		p.native = p.native || p.message != ""
	}
	if flat.Details != nil {
		for _, detail := range *flat.Details {
			p.details = append(p.details, Detail{Field: text(detail.Field), Message: detail.Message})
		}
	}
	return p
}

func jsonAPIProblem(document api.JSONAPIProblem) problem {
	p := problem{code: text(document.Errors[0].Code)}
	p.native = p.code != ""
	for _, entry := range document.Errors {
		detail := Detail{Message: cmp.Or(text(entry.Detail), text(entry.Title))}
		if entry.Source != nil && entry.Source.Pointer != nil {
			detail.Field = path.Base(*entry.Source.Pointer)
		}
		p.details = append(p.details, detail)
	}
	return p
}

func (p problem) String() string {
	parts := []string{p.code, p.message}
	for _, detail := range p.details {
		parts = append(parts, strings.TrimSpace(detail.Field+" "+detail.Message))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func text(value *string) string {
	if value == nil {
		return ""
	}
	return *value
}
