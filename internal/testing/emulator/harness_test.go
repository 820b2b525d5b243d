package emulator

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
)

const unknownID = "00000000-0000-4000-8000-000000000000"

// harness is a Server and a client of it, signed in as the admin.
type harness struct {
	*Server
	t *testing.T
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// start fails the test at its end if an answer broke the contract. Requests that break it are what many tests send.
func start(t *testing.T, options Options) harness {
	t.Helper()
	server, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		server.Close()
		for _, violation := range server.Violations() {
			if !strings.Contains(violation, ": request: ") {
				t.Errorf("violation: %s", violation)
			}
		}
	})
	return harness{Server: server, t: t}
}

func urlOf(c Collection, segments ...string) string {
	base := "/api/admin/"
	if c == AlertRules || c == EventRules || slices.Contains(Notifications, c) {
		base = "/api/v2/"
	}
	return base + strings.Join(append([]string{string(c)}, segments...), "/")
}

// try sends a string as it is and an Object as JSON. Headers are pairs of name and value; an empty value removes one.
func (h harness) try(method, path string, body any, headers ...string) (answer, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		text = string(encode(body))
	}
	request, err := http.NewRequestWithContext(h.t.Context(), method, h.URL+path, strings.NewReader(text))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+h.APIToken)
	request.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(path, "/api/v2/") {
		request.Header.Set("Content-Type", jsonAPIMediaType)
	}
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			request.Header.Del(headers[i])
		}
	}
	client := h.Client()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	received, err := io.ReadAll(response.Body)
	return answer{t: h.t, status: response.StatusCode, header: response.Header, body: string(received)}, err
}

func (h harness) send(method, path string, body any, headers ...string) answer {
	h.t.Helper()
	got, err := h.try(method, path, body, headers...)
	if err != nil {
		h.t.Fatal(err)
	}
	return got
}

func (h harness) get(path string, headers ...string) answer {
	h.t.Helper()
	return h.send(http.MethodGet, path, nil, headers...)
}

// post creates a valid object with the changes, under a new idempotency key.
func (h harness) post(c Collection, changes Object, headers ...string) answer {
	h.t.Helper()
	return h.send(http.MethodPost, urlOf(c), h.enveloped(c, "", h.valid(c).with(changes)),
		append([]string{idempotencyHeader, uuid.NewString()}, headers...)...)
}

func (h harness) create(c Collection, changes Object) string {
	h.t.Helper()
	created := h.post(c, changes).expect(http.StatusCreated).object()
	return created.Text("id") + created.child("data").Text("id")
}

// patch and delete send the current version.
func (h harness) patch(c Collection, id string, changes Object, headers ...string) answer {
	h.t.Helper()
	return h.send(http.MethodPatch, urlOf(c, id), h.enveloped(c, id, changes), append([]string{ifMatchHeader, h.tagOf(c, id)}, headers...)...)
}

func (h harness) delete(c Collection, id string, headers ...string) answer {
	h.t.Helper()
	return h.send(http.MethodDelete, urlOf(c, id), nil, append([]string{ifMatchHeader, h.tagOf(c, id)}, headers...)...)
}

func (h harness) tagOf(c Collection, id string) string {
	if version := h.stored(c, id).Text("updated_at"); version != "" {
		return `"` + version + `"`
	}
	return staleTag
}

const staleTag = `"2020-01-01T00:00:00.000000Z"`

func (h harness) stored(c Collection, id string) Object {
	object, _ := h.Object(c, id)
	return object
}

func (h harness) enveloped(c Collection, id string, fields Object) Object {
	resourceType := h.contract.shapes[c].resourceType
	if resourceType == "" {
		return fields
	}
	data := Object{"type": resourceType, "attributes": fields}
	if id != "" {
		data["id"] = id
	}
	return Object{"data": data}
}

// valid returns the least that a create needs, with a name of its own.
func (h harness) valid(c Collection) Object {
	fields := Object{"name": uuid.NewString()}
	secret := func() string { return h.Insert(Secrets, h.valid(Secrets)) }
	switch c {
	case Secrets:
		return fields.with(Object{"provider": "awx", "auth_method": "bearer_token", "values": Object{"api_token": "example"}})
	case Rules:
		return fields.with(Object{
			"provider": "snmp", "auth_method": "community", "purpose": "snmp_monitoring", "target_query": "in:devices",
			"scope_type": "agent", "scope_value": "edge-1", "secret_id": secret(),
		})
	case Controllers:
		return fields.with(Object{"base_url": "https://awx.example.com", "agent_id": "edge-1", "sync_credential_secret_id": secret()})
	case Repositories:
		return fields.with(Object{"git_url": "https://git.example.com/" + uuid.NewString()})
	case Routes:
		return fields.with(Object{"escalation_policy_id": h.Insert(Policies, h.valid(Policies))})
	case Steps, StepChannels:
		return Object{}
	case RoleProfiles:
		return fields.with(Object{"permissions": []string{"plugins.view"}})
	case PluginAssignments:
		return Object{"agent_uid": "edge-1", "plugin_package_id": h.packageID("1.0.0"), "params": Object{"url": "https://example.com"}}
	}
	return fields
}

func (h harness) packageID(version string) string {
	for _, p := range h.Objects(PluginPackages) {
		if p.Text("version") == version {
			return p.Text("id")
		}
	}
	return unknownID
}

func (h harness) as(account Account) []string {
	return []string{"Authorization", "Bearer " + h.Account(account).APIToken}
}

// expect checks the status, and that the body has each fragment or, after a "!", lacks it.
func (a answer) expect(status int, fragments ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("status %d, want %d: %.400s", a.status, status, a.body)
	}
	for _, fragment := range fragments {
		if text, unwanted := strings.CutPrefix(fragment, "!"); strings.Contains(a.body, text) == unwanted {
			a.t.Errorf("want %s in %.900s", fragment, a.body)
		}
	}
	return a
}

func (a answer) object() Object {
	a.t.Helper()
	object, err := decodeObject([]byte(a.body))
	if err != nil {
		a.t.Fatalf("%v: %s", err, a.body)
	}
	return object
}

// column returns one field of each row of a bare list.
func (a answer) column(field string) []string {
	a.t.Helper()
	var rows []Object
	if err := json.Unmarshal([]byte(a.body), &rows); err != nil {
		a.t.Fatalf("%v: %s", err, a.body)
	}
	values := []string{}
	for _, r := range rows {
		values = append(values, r.Text(field))
	}
	return values
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !bytes.Equal(encode(got), encode(want)) {
		t.Errorf("got %s, want %s", encode(got), encode(want))
	}
}

func certificateFor(t *testing.T, life time.Duration) string {
	t.Helper()
	certificate, err := SelfSigned(&x509.Certificate{NotAfter: time.Now().Add(life)})
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}
