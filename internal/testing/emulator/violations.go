package emulator

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

// violations checks a request that was accepted, and any answer, against the contract.
func (c *call) violations(answer *httptest.ResponseRecorder) []string {
	if c.route == nil {
		return nil
	}
	options := &openapi3filter.Options{
		IncludeResponseStatus: true,
		SkipSettingDefaults:   true,
		AuthenticationFunc:    openapi3filter.NoopAuthenticationFunc,
	}
	options.WithCustomSchemaErrorFunc(briefSchemaError)
	ctx := context.Background()
	request := c.request.WithContext(ctx)
	request.Body, request.GetBody = io.NopCloser(bytes.NewReader(c.body)), nil
	input := &openapi3filter.RequestValidationInput{
		Request: request, PathParams: c.pathParameters, Route: &c.route.Route, Options: options,
	}

	var found []string
	note := func(what string, err error) {
		if err != nil {
			found = append(found, fmt.Sprintf("%s %s: %s: %v", request.Method, request.URL.RequestURI(), what, err))
		}
	}
	if answer.Code < http.StatusMultipleChoices {
		note("request", openapi3filter.ValidateRequest(ctx, input))
	}
	if len(c.behavior.ExtraFields) == 0 {
		note(fmt.Sprintf("answer %d", answer.Code), openapi3filter.ValidateResponse(ctx, &openapi3filter.ResponseValidationInput{
			RequestValidationInput: input,
			Status:                 answer.Code,
			Header:                 answer.Header(),
			Body:                   io.NopCloser(bytes.NewReader(answer.Body.Bytes())),
			Options:                options,
		}))
	}
	return found
}

// briefSchemaError leaves out the schema and the value, which may be a secret.
func briefSchemaError(err *openapi3.SchemaError) string {
	reason := err.Reason
	if reason == "" {
		reason = "breaks " + err.SchemaField
	}
	return "/" + strings.Join(err.JSONPointer(), "/") + ": " + reason
}
