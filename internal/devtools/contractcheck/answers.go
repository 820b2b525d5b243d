package contractcheck

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/openapi"
)

// checkAnswers reads the first page of every list, and every route of one object from each.
func (k *checker) checkAnswers(ctx context.Context) error {
	listed := map[string][]json.RawMessage{} // the rows of each collection
	for _, r := range k.routes() {
		schema := successSchema(r.Operation)
		if r.method != http.MethodGet && !r.isSearch() || schema == nil || isFreeForm(schema.Value) {
			continue
		}
		var err error
		switch collection, rest, ofObject := strings.Cut(r.path, "/{"); {
		case ofObject:
			parameter, _, _ := strings.Cut(rest, "}")
			err = k.checkObject(ctx, r, parameter, listed[collection])
		case r.isSearch():
			// A search is at its collection's path, or just below it.
			listed[r.path], err = k.checkList(ctx, r)
			listed[path.Dir(r.path)] = append(listed[path.Dir(r.path)], listed[r.path]...)
		default:
			listed[r.path], err = k.checkList(ctx, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isSearch reports a POST that only reads, and that an empty body satisfies.
func (r route) isSearch() bool {
	body := requestSchema(r.Operation)
	return r.method == http.MethodPost && openapi.OnlyReads(r.Operation) && !strings.Contains(r.path, "{") &&
		(body == nil || len(body.Value.Required) == 0)
}

// checkList checks a route that needs no key: a list, whose rows it returns, or a singleton.
func (k *checker) checkList(ctx context.Context, r route) ([]json.RawMessage, error) {
	if k.client.Settings.APIKey != "" && openapi.BearerOnly(r.Operation) {
		k.report.add(Unchecked, r.String(), "it takes no API key; use api_token, or client_id and client_secret")
		return nil, nil
	}
	target := r.path
	if limit := r.Parameters.GetByInAndName(openapi3.ParameterInQuery, "limit"); limit != nil && limit.Schema.Value.Max != nil {
		target += fmt.Sprintf("?limit=%.0f", *limit.Schema.Value.Max)
	}
	var request client.Request
	if slices.ContainsFunc(families.All, func(f *family.Family) bool { return f.Path == r.path && f.EmptyWhenUnauthenticated }) {
		// To a token that it does not accept, such a route shows an empty list.
		request.MayBeAnonymous = func(status int, body []byte) bool { return status == http.StatusOK && len(rowsOf(body)) == 0 }
	}
	answer, err := k.read(ctx, r.method, target, request)
	if err != nil {
		return nil, k.refused(r, err)
	}
	if !k.checkBody(r, answer.Body) {
		return nil, nil
	}
	rows := rowsOf(answer.Body)
	switch {
	case rows == nil:
		k.report.add(Checked, r.String(), "one object")
	case len(rows) == 0:
		k.report.add(Unchecked, r.String(), "there is no object to check")
	default:
		k.report.add(Checked, r.String(), "%d listed", len(rows))
	}
	return rows, nil
}

func keysOf(rows []json.RawMessage, parameter string) (keys []string) {
	for _, row := range rows {
		var key string
		fields := family.Members(string(row))
		if json.Unmarshal(fields[openapi.KeyField(parameter, fields)], &key) == nil && key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// rowsOf takes a list out of any of the API's envelopes. It returns nil for a body that is no list.
func rowsOf(body []byte) (rows []json.RawMessage) {
	members := family.Members(string(body))
	for _, list := range []json.RawMessage{body, members["items"], members["data"]} {
		if json.Unmarshal(list, &rows) == nil {
			return rows
		}
	}
	return nil
}

// checkObject tries a few objects, since one that is deleted meanwhile gets the 404 of a missing route.
func (k *checker) checkObject(ctx context.Context, r route, parameter string, rows []json.RawMessage) error {
	ids := keysOf(rows, parameter)
	ids = ids[:min(len(ids), 3)]
	for i, id := range ids {
		answer, err := k.read(ctx, http.MethodGet, strings.Replace(r.path, "{"+parameter+"}", url.PathEscape(id), 1), client.Request{})
		if client.AsError(err).NotFound() && i < len(ids)-1 {
			continue
		}
		if err != nil {
			return k.refused(r, err)
		}
		if k.checkBody(r, answer.Body) {
			k.report.add(Checked, r.String(), "one object")
		}
		break
	}
	return nil
}

func (k *checker) checkBody(r route, body []byte) (isJSON bool) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		// The web UI can answer for a route that the API does not have.
		k.report.add(r.either(Mismatch, Unchecked), r.String(), "the answer is not JSON")
		return false
	}
	k.checkValue(r.String(), successSchema(r.Operation), value)
	return true
}

// refused reports a refusal, or returns it when no other route would fare better.
func (k *checker) refused(r route, err error) error {
	switch refusal := client.AsError(err); {
	case errors.Is(err, errSignIn):
		return err
	case refusal.Status == http.StatusUnauthorized && r.published:
		return fmt.Errorf("%s: %s. %s", r, statusOf(refusal), refusal.Remedy)
	case refusal.Status == http.StatusNotFound:
		k.report.add(r.either(Mismatch, Unchecked), r.String(), "the route is missing: %s", statusOf(refusal))
	case refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden:
		k.report.add(r.either(Unread, Unchecked), r.String(), "the credential cannot reach it: %s; it needs the read scope and %v",
			statusOf(refusal), r.Extensions["x-permission"])
	default:
		k.report.add(Unread, r.String(), "%s", statusOf(refusal))
	}
	return nil
}

func (r route) either(published, newer Kind) Kind {
	if r.published {
		return published
	}
	return newer
}
