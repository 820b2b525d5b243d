package modeltest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// passingFaults is how many faults a call must ride out. It is below max_retries.
const passingFaults = 4

// call is one call into the provider, and the trouble that it meets.
type call struct {
	resource *resource
	applying bool
	// stormy allows faults that no retry gets past. The call may then fail, but the promises still hold.
	stormy bool

	// createUnheard says that a create met a fault which looks like a lost answer, and had not landed by then. Where the
	// server would take it twice, the provider must fail and not guess.
	createUnheard bool
	// outOfOrder describes the first request that would have left a check without its rules.
	outOfOrder string
	// policiesBefore holds each route's policy as the apply of a route began, and halfMade the first that it should not have got.
	policiesBefore map[string]string
	halfMade       string

	faults       int
	tokenExpired bool
	lasting      emulator.Effect // meets every further request
	landLate     func()          // finishes a create whose connection is gone
}

type fault struct {
	name   string
	effect emulator.Effect
}

var (
	nativeNotFound = emulator.Respond(http.StatusNotFound, "application/json", `{"errors":{"detail":"Not Found"}}`)

	refusals = []fault{
		{"dropped", emulator.Drop()},
		{"429", emulator.RetryAfter(http.StatusTooManyRequests, 0)},
		{"503 while migrating", emulator.RetryAfter(http.StatusServiceUnavailable, 0)},
		{"502", emulator.Respond(http.StatusBadGateway, "text/html", "<h1>Bad Gateway</h1>")},
	}
	lostAnswers = []fault{
		{"answer lost", emulator.LoseAnswer()},
		{"answer cut short", emulator.TruncateAnswer()},
		{"502 after handling", emulator.RespondAfterHandling(http.StatusBadGateway)},
		{"503 after handling", emulator.RespondAfterHandling(http.StatusServiceUnavailable)},
		{"504 after handling", emulator.RespondAfterHandling(http.StatusGatewayTimeout)},
	}
	impostors = []fault{
		{"a proxy's 404", emulator.Respond(http.StatusNotFound, "text/html", "<h1>Not Found</h1>")},
		{"a login page", emulator.Respond(http.StatusOK, "text/html", "<form>Sign in</form>")},
		{"an empty 200", emulator.Respond(http.StatusOK, "application/json", "")},
		{"an empty object", emulator.Respond(http.StatusOK, "application/json", "{}")},
		{"a redirect", emulator.Redirect("/login")},
		{"500 after handling", emulator.RespondAfterHandling(http.StatusInternalServerError)},
	}
)

// intercept chooses what a request meets.
func (w *world) intercept(request *http.Request) emulator.Effect {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	c := w.call
	w.deadToken = w.deadToken && request.URL.Path != "/oauth/token"
	if c.landLate != nil && c.createsAny(request) {
		c.finish()
	}
	if c.resource.keepsRules() && c.outOfOrder == "" {
		c.outOfOrder = w.outOfOrder(c.resource, request)
	}
	w.watchPolicies(c)
	if c.lasting != nil {
		w.tally["requests during outages"]++
		return c.lasting
	}
	if c.faults == passingFaults || !w.chance(0.4) {
		w.note("  %s %s", request.Method, request.URL.Path)
		return nil
	}
	c.faults++
	chosen := pick(w, w.faultsFor(c, request))
	w.note("  %s %s: %s", request.Method, request.URL.Path, chosen.name)
	c.createUnheard = c.createUnheard || c.creates(request) && slices.Contains([]string{"dropped", "502", "lands late"}, chosen.name)
	w.tally["faults"]++
	return chosen.effect
}

func (c *call) creates(request *http.Request) bool {
	return request.Method == http.MethodPost && request.URL.Path == c.resource.Path
}

// createsAny also counts the create of one of a check's rules, or of a part of a route's policy.
func (c *call) createsAny(request *http.Request) bool {
	return c.creates(request) || request.Method == http.MethodPost && (isRulePath(request.URL.Path) || isPolicyPath(request.URL.Path))
}

func (c *call) finish() {
	if land := c.landLate; land != nil {
		c.landLate = nil
		land()
	}
}

func (w *world) faultsFor(c *call, request *http.Request) []fault {
	r := c.resource
	aboutObject := r.id() != "" && strings.Contains(request.URL.Path+"?"+request.URL.Query().Get("filter[id]"), r.id()) || r.isSingleton() && request.URL.Path == r.Path
	faults := []fault{pick(w, refusals), pick(w, lostAnswers), pick(w, lostAnswers)}
	if !c.tokenExpired {
		faults = append(faults, fault{"the token expires", w.first(func() { c.tokenExpired, w.deadToken = true, true; w.server.ExpireTokens() }, passOn)})
	}
	if request.Header.Get("Idempotency-Key") != "" {
		faults = append(faults, fault{"in progress", emulator.InProgress()})
	}
	if aboutObject && r.Versioned {
		faults = append(faults, fault{"the server writes first", w.first(func() { w.serverWrites(r) }, passOn)})
	}
	if c.createsAny(request) && c.landLate == nil {
		faults = append(faults, fault{"lands late", w.landsLate(c)})
	}
	if c.applying && w.chance(0.4) {
		faults = append(faults, w.interferences(c, request, aboutObject)...)
	}
	if c.applying && r.keepsRules() && w.chance(0.2) {
		faults = append(faults, w.ruleInterferences(r, request)...)
	}
	if c.stormy {
		begins := func(f fault) fault {
			return fault{"from now on, " + f.name, w.first(func() { c.lasting = f.effect }, f.effect)}
		}
		faults = append(faults, pick(w, impostors), begins(pick(w, refusals)), begins(pick(w, impostors)), begins(fault{"no routes", nativeNotFound}),
			fault{"answer lost, then an outage", w.first(func() { c.lasting = emulator.Drop() }, emulator.LoseAnswer())})
		// The collection, which is asked by name, tells this from a deletion.
		if aboutObject && !r.stale {
			faults = append(faults, fault{"a 404 from a replica without the route", nativeNotFound})
		}
	}
	return faults
}

// interferences are people's edits at the moments at which the API lets a client notice them.
func (w *world) interferences(c *call, request *http.Request, aboutObject bool) (faults []fault) {
	r := c.resource
	edit := func() { w.personCutsIn(r, r.id()) }
	if c.creates(request) && r.unrecorded == "" {
		edit = func() {
			for _, id := range w.strays(r) {
				w.personCutsIn(r, id)
			}
		}
	} else if request.Method == http.MethodPost && isPolicyPath(request.URL.Path) {
		return []fault{{"a person edits the route while its policy is made", w.first(edit, passOn)}}
	} else if !aboutObject {
		return nil
	}
	if aboutObject && (r.Versioned || request.Method == http.MethodGet) {
		faults = append(faults, fault{"a person is first", w.first(edit, passOn)})
	}
	if aboutObject {
		faults = append(faults, fault{"a person edits during the pause", w.first(edit, pick(w, refusals).effect)})
	}
	if request.Method != http.MethodGet {
		faults = append(faults, fault{"answer lost, then a person edits", w.afterLostAnswer(edit)})
	}
	return faults
}

func (w *world) afterLostAnswer(edit func()) emulator.Effect {
	return func(out http.ResponseWriter, in *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), in)
		w.first(edit, emulator.Drop())(out, in, next)
	}
}

// landsLate drops the connection, and handles the request only when the next create comes.
func (w *world) landsLate(c *call) emulator.Effect {
	return func(out http.ResponseWriter, in *http.Request, next http.Handler) {
		w.first(func() { c.landLate = func() { next.ServeHTTP(httptest.NewRecorder(), in) } }, emulator.Drop())(out, in, next)
	}
}

func (w *world) first(change func(), then emulator.Effect) emulator.Effect {
	return func(out http.ResponseWriter, in *http.Request, next http.Handler) {
		w.mutex.Lock()
		change()
		w.mutex.Unlock()
		then(out, in, next)
	}
}

func passOn(out http.ResponseWriter, in *http.Request, next http.Handler) { next.ServeHTTP(out, in) }
