package modeltest

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 4, "how many histories to run, each with the next seed")
	steps     = flag.Int("steps", 6, "how many plans and applies a history has")
	only      = flag.String("only", "", "the one family that histories hold, such as declarative_check")
)

func TestModel(t *testing.T) {
	var mutex sync.Mutex
	total := map[string]int{}
	t.Cleanup(func() {
		for _, name := range slices.Sorted(maps.Keys(total)) {
			t.Logf("%7d %s", total[name], name)
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprintf("seed=%d", seed), func(history *testing.T) {
			history.Parallel()
			if t.Failed() {
				history.Skip("another history has failed")
			}
			w := newWorld(history, seed)
			w.run()
			mutex.Lock()
			defer mutex.Unlock()
			for name, count := range w.tally {
				total[name] += count
			}
		})
	}
}

// world is one history: a server, a configuration, its state, and the people and faults around them.
type world struct {
	t           *testing.T
	server      *emulator.Server
	terraform   *terraform
	resources   []*resource
	preexisting map[string]bool
	// generatesRules says that the server writes a rule of its own at each write of a check.
	generatesRules bool
	// hiddenLinks says that the server will not show which channels a step has.
	hiddenLinks bool
	// tampered holds the IDs of the policies that people have edited.
	tampered map[string]bool

	// mutex is held by the test, except during a call, when the server's goroutines take it.
	mutex   sync.Mutex
	random  *rand.Rand
	serial  int
	call    *call
	history []string
	tally   map[string]int
	// deadToken says that the token has expired and the provider has not asked for another. Its next one must last the call.
	deadToken bool
}

func newWorld(t *testing.T, seed uint64) *world {
	server, err := emulator.Start(emulator.Options{SkipContractCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	server.SeedRules()
	for _, name := range channelNames {
		server.AddChannel(name)
	}
	generatesRules, hiddenLinks := seed/2%2 == 1, seed%2 == 0
	server.Configure(func(b *emulator.Behavior) {
		b.CheckRules, b.HiddenLinks, b.FreshLinkIDs = generatesRules, hiddenLinks, seed%3 == 0
		b.NoRateLimits, b.OpaqueTags = true, seed%4 == 3
		b.PlainClashes, b.AbsentIsInvalid = seed%3 == 0, seed%3 == 1
		if seed%2 == 1 {
			b.ETag = func(tag string) string { return "W/" + strings.TrimSuffix(tag, `"`) + `-gzip"` }
		}
	})
	w := &world{
		t: t, server: server, terraform: newTerraform(t, server), random: rand.New(rand.NewPCG(seed, 0)),
		preexisting: map[string]bool{}, tally: map[string]int{}, generatesRules: generatesRules,
		hiddenLinks: hiddenLinks, tampered: map[string]bool{},
	}
	w.resources = slices.DeleteFunc(w.newResources(), func(r *resource) bool { return *only != "" && r.Name != *only })
	if len(w.resources) == 0 {
		t.Fatalf("no family is named %q", *only)
	}
	for _, r := range w.resources {
		r.config = maps.Clone(r.first)
		for _, object := range server.Objects(r.collection()) {
			w.preexisting[object.Text(r.Key)] = true
		}
	}
	server.Intercept(w.intercept)
	return w
}

func (w *world) chance(probability float64) bool { return w.random.Float64() < probability }

func pick[T any](w *world, choices []T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) note(format string, arguments ...any) {
	w.history = append(w.history, fmt.Sprintf(format, arguments...))
}

func (w *world) run() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for step := range *steps {
		w.note("step %d", step)
		w.tally["steps"]++
		for _, r := range w.resources {
			if w.chance(0.6) {
				w.reconfigure(r)
			}
			if w.chance(0.1) {
				w.personActs(r)
			}
		}
		w.apply(w.plan(w.chance(0.8)))
	}
}

// plan returns the resources that change. One whose plan fails is left out, as with -target.
func (w *world) plan(refresh bool) (changing []*resource) {
	w.terraform.configure()
	for _, r := range w.resources {
		failure := ""
		if refresh && r.state.exists() {
			failure = w.refresh(r)
		}
		if failure != "" || r.config == nil && !r.state.exists() {
			continue
		}
		var planned instance
		failure = w.readOnly(r, "plan", func() (failure string) {
			planned, failure = w.terraform.plan(r.Family, r.state, r.config)
			return failure
		})
		if r.replaced = planned.replaces; r.replaced && refresh && w.checkIsLive() {
			w.broke(nothingLost, "%s is on the server, and would be replaced", r.label)
		}
		if failure == "" && (r.replaced || changes(r.state, planned)) {
			changing = append(changing, r)
		} else if failure == "" && refresh && r.keepsRules() && !r.leftRules {
			w.checkRules(r)
		} else if failure == "" && refresh && r.isRoute() {
			w.checkRoute(r)
		}
	}
	return changing
}

func (w *world) refresh(r *resource) (failure string) {
	var refreshed instance
	failure = w.readOnly(r, "refresh", func() (failure string) {
		refreshed, failure = w.terraform.refresh(r.Family, r.state)
		return failure
	})
	if failure == "" {
		r.state, r.stale = refreshed, false
		clear(r.unseen)
		clear(r.unseenRules)
		r.unseenPolicy = policyEdit{}
		if r.keepsRules() && !r.state.exists() && !r.leftRules && len(w.checksRules()) > 0 {
			w.broke(nothingLost, "%s left state before its rules were gone", r.label)
		}
		w.checkObject(r, "")
	}
	return failure
}

func (w *world) readOnly(r *resource, verb string, run func() string) (failure string) {
	c := &call{resource: r, stormy: w.chance(0.15)}
	failure = w.within(c, verb, run)
	w.checkUntouched(r, verb)
	w.checkObject(r, "")
	if verb == "plan" && r.unrecorded != "" && strings.Contains(failure, fmt.Sprintf("id = %q", r.unrecorded)) {
		w.followImportBlock(r, r.unrecorded)
	} else if failure != "" && !c.stormy {
		w.broke(ridesOut, "%s", failure)
	}
	return failure
}

// within makes one call into the provider.
func (w *world) within(c *call, verb string, run func() string) (failure string) {
	w.note("%s %s", verb, c.resource.label)
	w.server.ResetRequests()
	w.call, c.tokenExpired = c, w.deadToken
	w.mutex.Unlock()
	func() {
		defer w.mutex.Lock()
		failure = run()
	}()
	c.finish()
	if failure != "" {
		w.note("  failed: %s", failure)
	}
	if failure != "" || c.lasting != nil {
		// The provider remembers an outage, even one in a read that it can do without, and the calls that
		// follow are not to suffer from this one.
		w.terraform.configure()
	}
	return failure
}

func (w *world) apply(changing []*resource) {
	edited := map[*resource]string{}
	for _, r := range changing {
		if w.chance(0.5) {
			w.serverWrites(r)
		}
		if !r.stale && w.chance(0.15) {
			edited[r] = w.personActs(r)
		}
	}
	w.terraform.configure()
	for _, r := range changing {
		if config := r.config; r.replaced {
			r.config = nil
			w.applyOne(r, "")
			if r.config = config; r.state.exists() {
				continue
			}
		}
		w.applyOne(r, edited[r])
	}
}

func (w *world) applyOne(r *resource, editedSincePlan string) {
	c, before := &call{resource: r, applying: true, stormy: w.chance(0.25)}, r.state
	if r.isRoute() {
		c.policiesBefore = w.policiesInUse()
	}
	var after instance
	failure := w.within(c, "apply", func() (failure string) {
		after, failure = w.terraform.apply(r.Family, before, r.config)
		return failure
	})
	r.state = after
	w.tally["applies of a resource"]++
	w.checkWrites(r, before, failure)
	if r.keepsRules() {
		defer w.checkRulesAfterApply(r, c, before, failure)
	}
	if r.isRoute() {
		defer w.checkRouteAfterApply(r, c, before, failure)
	}
	switch destroyed := before.exists() && !after.exists(); {
	case destroyed && r.isSingleton():
		w.checkUntouched(r, "destroy")
		return
	case destroyed && r.isRoute():
		w.checkParked(r, before.text(r.Key))
	case destroyed && r.Delete == nil:
		w.checkDeactivated(r, before.text(r.Key))
	}
	w.checkObject(r, failure)
	if failure == "" && r.relabelsNoRule(before) {
		w.checkUntouched(r, "relabelling")
	} else if editedSincePlan != "" {
		w.checkRefusal(r, editedSincePlan, failure, c.stormy)
	}
	if r.unrecorded != "" && strings.Contains(failure, fmt.Sprintf("id = %q", r.unrecorded)) {
		w.followImportBlock(r, r.unrecorded)
		return
	}
	if r.isSingleton() && strings.Contains(failure, fmt.Sprintf("id = %q", r.Name)) {
		w.checkUntouched(r, "refused takeover")
		w.followImportBlock(r, r.Name)
		return
	}
	if r.unrecorded == r.id() {
		r.unrecorded = ""
	}
	if failure != "" {
		mustNotGuess := r.LooselyUnique && c.createUnheard && strings.Contains(failure, "may have created")
		if !c.stormy && !r.stale && !mustNotGuess {
			w.broke(ridesOut, "%s", failure)
		}
		w.tally["applies that failed"]++
		r.stale = true
	}
}

func (w *world) followImportBlock(r *resource, id string) {
	var imported instance
	if w.readOnly(r, "import", func() (failure string) {
		imported, failure = w.terraform.importByID(r.Family, id)
		return failure
	}) == "" {
		r.state, r.unrecorded, r.stale = imported, "", false
		r.unseenPolicy = policyEdit{}
		clear(r.unseen)
	}
}
