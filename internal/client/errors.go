package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Error is a refusal by the server, a response from something else, or a failure to get any response.
type Error struct {
	Status int    // 0 when there was no response
	Code   string // for comparing only: unlike the text, it is not cleared of secrets
	// Native says that the response had one of ServiceRadar's error shapes, and was not a proxy's or a login page.
	Native  bool
	Details []Detail
	// HTML says that the response was a web page, as a gateway's own errors are.
	HTML bool
	// AtIngress says that Remedy names a setting that an ingress may want.
	AtIngress bool
	// Transient says that the same request may succeed later.
	Transient bool
	// RetryAfter is how long the server asked to be left alone.
	RetryAfter time.Duration
	// MayHaveLanded says that an attempt at this write may have been carried out, although this is an error.
	MayHaveLanded bool
	// Reason is what happened, and Remedy what to do about it, where that is known.
	Reason, Remedy string

	rawText string // the server's own words, before secrets were taken out
	cause   error
}

// Detail is the server's complaint about one field, by the API's name for it. Field can be empty.
type Detail struct{ Field, Message string }

func (e *Error) Error() string { return strings.TrimSpace(e.Reason + "\n\n" + e.Remedy) }

func (e *Error) Unwrap() error { return e.cause }

// clone returns a copy that a caller may edit.
func (e *Error) clone() *Error { return new(*e) }

// Says reports whether the server's response held a code, field or phrase.
func (e *Error) Says(phrase string) bool { return phrase != "" && strings.Contains(e.rawText, phrase) }

// NotFound reports ServiceRadar's own 404, which it gives for a missing object and for a missing route alike.
func (e *Error) NotFound() bool { return e.Status == http.StatusNotFound && e.Native }

// AsError returns the *Error in err, or an empty one, so that its fields can be tested without a check.
func AsError(err error) *Error {
	if found, ok := errors.AsType[*Error](err); ok {
		return found
	}
	return &Error{}
}

const notServiceRadar = "The answer did not come from ServiceRadar's API. " +
	"Check the endpoint, and any proxy, ingress or login page in front of it: /api and /oauth/token must reach ServiceRadar."

// suffixRemedy returns the remedy for an endpoint that ends in /api, or "". Settings accept such an endpoint, since a
// proxy may serve ServiceRadar there.
func (s *call) suffixRemedy() string {
	for _, doubled := range []string{"/api/api/", "/api/oauth/", "/api/health/"} {
		if strings.Contains(s.url, doubled) {
			return "The endpoint ends in /api, which the provider adds itself. Remove that suffix."
		}
	}
	return ""
}

func (s *call) subject() string {
	if s.attempts > 1 {
		return fmt.Sprintf("%s %s (%d attempts)", s.method, s.url, s.attempts)
	}
	return s.method + " " + s.url
}

// withoutURL takes off the url.Errors in which each http.Client wraps a failure. They repeat the method and the URL.
func withoutURL(err error) error {
	for {
		wrapper, ok := errors.AsType[*url.Error](err)
		if !ok {
			return err
		}
		err = wrapper.Err
	}
}

// failure describes a request that got no response.
func (s *call) failure(err error) *Error {
	err = withoutURL(err)
	transient, _ := classify(nil, nil, err)
	e := &Error{Transient: transient, MayHaveLanded: s.mayHaveLanded, cause: err}
	e.Reason = fmt.Sprintf("%s failed: %s.", s.subject(), redact(err.Error(), s.secrets))
	switch {
	case errors.Is(err, context.Canceled):
		e.Reason = s.subject() + " was interrupted."
	case errors.Is(err, context.DeadlineExceeded):
		e.Reason = s.subject() + " ran out of time."
		e.Remedy = "Check that the server is up. The provider's request_timeout and the resource's timeouts bound the wait. " +
			"A raised timeouts.read takes effect after `terraform apply -refresh=false`."
		if s.last != nil && s.last.Status != 0 {
			e.Reason += " Before that, " + s.last.Reason
		}
	case IsTLSError(err):
		e.Remedy = "Check the endpoint's name and port. " +
			"For a private CA, set ca_certificate (or SERVICERADAR_CA_CERTIFICATE) to its PEM text."
	case errors.Is(err, ErrTooLarge):
		e.Remedy = notServiceRadar
	default:
		e.Remedy = "Check that ServiceRadar is up and can be reached from here (the endpoint, HTTPS_PROXY and NO_PROXY); " +
			"`terraform-provider-serviceradar check` finds the step that fails."
	}
	s.mutualTLS.explainFailure(e)
	return e
}

// Unexpected describes a successful response whose body is not what the API sends.
func (r *Response) Unexpected(why error) *Error {
	s := r.call
	return &Error{
		Status:        r.Status,
		MayHaveLanded: !s.isRead(),
		Reason:        fmt.Sprintf("%s answered %d with %s: %s.", s.subject(), r.Status, r.describeBody(), redact(why.Error(), s.secrets)),
		Remedy:        cmp.Or(s.suffixRemedy(), notServiceRadar),
	}
}

func (r *Response) describeBody() string {
	if len(r.Body) == 0 {
		return "an empty body"
	}
	contentType := cmp.Or(r.Header.Get("Content-Type"), "unknown type")
	return fmt.Sprintf("%d bytes of %s", len(r.Body), redact(contentType, r.call.secrets))
}

// statusError describes a response by its status. It is nil for the success that the request expects.
func (r *Response) statusError() error {
	s := r.call
	switch expected := cmp.Or(s.request.Status, http.StatusOK); {
	case r.Status == expected:
		return nil
	case r.Status < 300:
		return r.Unexpected(fmt.Errorf("the API answers %d here", expected))
	}
	problem := parseProblem(r.Body)
	transient, _ := classify(&http.Response{StatusCode: r.Status, Header: r.Header}, r.Body, nil)
	e := &Error{
		Status:        r.Status,
		Code:          problem.code,
		Native:        problem.native,
		HTML:          strings.HasPrefix(r.Header.Get("Content-Type"), "text/html"),
		Transient:     transient,
		RetryAfter:    retryAfter(r.Header),
		MayHaveLanded: s.mayHaveLanded,
		rawText:       problem.String(),
	}
	for _, detail := range problem.details {
		e.Details = append(e.Details, Detail{detail.Field, redact(detail.Message, s.secrets)})
	}
	text := e.rawText
	if !problem.native {
		text = r.describeBody()
		if strings.HasPrefix(r.Header.Get("Content-Type"), "text/plain") && len(r.Body) > 0 {
			text = string(r.Body)
		}
	}
	e.Reason = fmt.Sprintf("%s answered %d %s: %s", s.subject(), r.Status, http.StatusText(r.Status), redact(text, s.secrets))
	e.Remedy = r.remedy(e)
	s.mutualTLS.explainRefusal(e)
	return e
}

func (r *Response) remedy(e *Error) string {
	s := r.call
	fromSomethingElse := !e.Native && !e.Transient
	switch {
	case s.suffixRemedy() != "" && (e.Status == http.StatusNotFound || fromSomethingElse):
		return s.suffixRemedy()
	case e.Status < 400:
		location, _, _ := strings.Cut(r.Header.Get("Location"), "?")
		return fmt.Sprintf("It redirects to %q, and no redirect is followed. "+
			"Set the endpoint to the API's own address, outside any login page.", redact(location, s.secrets))
	case e.Transient && e.RetryAfter > MaxRetryAfter:
		return fmt.Sprintf("The server asks for a wait of %s, and the provider waits at most %s. Try again then.",
			e.RetryAfter, MaxRetryAfter)
	case e.Transient:
		return "The server is busy, restarting or behind a failing gateway. Try again, or raise max_retries."
	case !e.Native:
		return notServiceRadar
	case e.Status == http.StatusUnauthorized:
		return "The credential is wrong or expired, or its user is inactive. An API key must be bound to a user. " +
			"Issue a new credential for an active user."
	case e.Code == "insufficient_scope" && s.isRead():
		return "This call needs a token with the read scope."
	case e.Code == "insufficient_scope":
		return "This call needs a token with the write or admin scope."
	case e.Status == http.StatusForbidden && s.request.Permission != "":
		return "For this call the account needs " + s.request.Permission + "."
	}
	return ""
}
