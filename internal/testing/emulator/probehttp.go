package emulator

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	mostRedirects = 5
	readBody      = 1 << 20
)

// request sends no credential, as an agent sends none in a scheduled run.
func (p *prober) request(ctx context.Context, config Object) (Object, error) {
	url, noURL := p.fill(strings.TrimSpace(config.Text("url")))
	body, noBody := p.fill(config.Text("body"))
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(config.Text("method")), url, strings.NewReader(body))
	if err = cmp.Or(noURL, noBody, err); err != nil {
		return nil, err
	}
	if address, hasStandIn := p.standIns[request.URL.Hostname()]; hasStandIn {
		request.URL.Scheme = "http"
		request.URL.Host = address
	}
	for name, written := range config.child("headers") {
		value, err := p.fill(fmt.Sprint(written))
		if err != nil {
			return nil, err
		}
		request.Header.Set(name, value)
	}
	client := http.Client{
		Transport: &http.Transport{
			DialContext:       func(_ context.Context, _, address string) (net.Conn, error) { return dialLoopback(ctx, address) },
			TLSClientConfig:   &tls.Config{Time: func() time.Time { return p.now }},
			DisableKeepAlives: true,
		},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			switch {
			case config["follow_redirects"] == false:
				return http.ErrUseLastResponse
			case len(earlier) > mostRedirects:
				return errors.New("too many redirects")
			case next.URL.Host != request.URL.Host:
				_, err := onLoopback(net.JoinHostPort(next.URL.Hostname(), next.URL.Port()))
				return cmp.Or(err, errors.New("a redirect leads to a host or port that the probe does not name"))
			}
			return nil
		},
	}
	response, err := client.Do(request)
	if _, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err); isUntrusted {
		return nil, errors.New("transport error") // all that an agent says of it
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, readBody))
	if err != nil {
		return nil, err
	}
	headers := map[string]string{}
	for name, values := range response.Header {
		headers[name] = strings.Join(values, ",")
	}
	signal := Object{"status_code": float64(response.StatusCode), "headers": headers, "body": string(answer), "assertions_passed": true}
	expected, _ := config["expected_statuses"].([]any)
	isListed := slices.ContainsFunc(expected, func(status any) bool { return fmt.Sprint(status) == strconv.Itoa(response.StatusCode) })
	if !isListed && (len(expected) > 0 || response.StatusCode/100 != 2) {
		signal["assertions_passed"], signal["failure_reason"] = false, fmt.Sprintf("unexpected status %d", response.StatusCode)
	}
	return signal, nil
}

// journey stops at the first step that fails.
func (p *prober) journey(ctx context.Context, config Object) (Object, error) {
	steps := config.children("steps")
	signal, reports := Object{"steps_total": float64(len(steps))}, []Object{}
	for i, step := range steps {
		id := cmp.Or(step.Text("id"), step.Text("name"), fmt.Sprintf("step_%d", i+1))
		answer, err := p.request(ctx, step)
		reports = append(reports, answer.with(Object{"step_id": id, "probe_failed": err != nil}))
		signal["steps"], signal["steps_completed"] = reports, float64(i+1)
		if err != nil || !answer.flag("assertions_passed") {
			signal["failed_step"], signal["failure_reason"] = id, id+": "+answer.Text("failure_reason")
			return signal, err
		}
		for _, entry := range extractions(step) {
			name := cmp.Or(entry.Text("name"), entry.Text("var"), entry.Text("as"))
			if value := extract(entry, answer); value != nil {
				p.values["vars."+name], p.values["steps."+id+"."+name] = value, value
			}
		}
	}
	return signal, nil
}

// extractions reads a step's extract, which is an array of entries or an object of entries and paths.
func extractions(step Object) []Object {
	entries, named := step.children("extract"), step.child("extract")
	for _, name := range slices.Sorted(maps.Keys(named)) {
		entries = append(entries, Object{"name": name, "path": named.Text(name)}.with(named.child(name)))
	}
	return entries
}

// extract returns nil when it finds nothing.
func extract(entry, answer Object) any {
	path, pattern := cmp.Or(entry.Text("path"), entry.Text("json_path")), cmp.Or(entry.Text("pattern"), entry.Text("regex"))
	switch from := entry.Text("from"); {
	case from == "status_code":
		return answer["status_code"]
	case from == "json_path", from == "jsonpath", from == "" && path != "":
		document, _ := decodeObject([]byte(`{"$":` + answer.Text("body") + `}`))
		var value any = map[string]any(document)
		for _, key := range strings.FieldsFunc("$."+strings.TrimPrefix(path, "$"), func(c rune) bool { return strings.ContainsRune(`.[]'"`, c) }) {
			items, _ := value.([]any)
			switch i, err := strconv.ParseUint(key, 10, 31); {
			case err != nil:
				value = asObject(value)[key]
			case int(i) < len(items):
				value = items[i]
			default: // digits never name a key
				return nil
			}
		}
		return value
	case from == "header", from == "" && entry.Text("header") != "":
		headers, _ := answer["headers"].(map[string]string)
		if value := headers[http.CanonicalHeaderKey(entry.Text("header"))]; value != "" {
			return value
		}
	case pattern != "":
		if compiled, err := regexp.Compile(pattern); err == nil {
			if groups := compiled.FindStringSubmatch(answer.Text("body")); groups != nil {
				return groups[min(1, len(groups)-1)]
			}
		}
	}
	return nil
}
