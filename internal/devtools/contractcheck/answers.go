package contractcheck

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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
	listed := map[string][]string{} // the IDs in each collection
	for _, r := range k.routes() {
		schema := successSchema(r.Operation)
		if r.method != http.MethodGet || schema == nil || isFreeForm(schema.Value) {
			continue
		}
		var err error
		if collection, _, ofObject := strings.Cut(r.path, "/{id}"); ofObject {
			err = k.checkObject(ctx, r, listed[collection])
		} else {
			listed[r.path], err = k.checkList(ctx, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *checker) checkList(ctx context.Context, r route) (ids []string, err error) {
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
		request.Doubtful = func(status int, body []byte) bool { return status == http.StatusOK && len(rowsOf(body)) == 0 }
	}
	answer, err := k.get(ctx, target, request)
	if err != nil {
		return nil, k.refused(r, err)
	}
	if !k.checkBody(r, answer.Body) {
		return nil, nil
	}
	rows := rowsOf(answer.Body)
	if len(rows) == 0 {
		k.report.add(Unchecked, r.String(), "there is no object to check")
		return nil, nil
	}
	k.report.add(Checked, r.String(), "%d listed", len(rows))
	for _, row := range rows {
		var id string
		if json.Unmarshal(family.Members(string(row))[family.ID], &id) == nil && id != "" {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// rowsOf takes a list out of any of the API's envelopes.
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
func (k *checker) checkObject(ctx context.Context, r route, ids []string) error {
	ids = ids[:min(len(ids), 3)]
	for i, id := range ids {
		answer, err := k.get(ctx, strings.Replace(r.path, "{id}", url.PathEscape(id), 1), client.Request{})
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
