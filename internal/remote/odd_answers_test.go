package remote_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/client"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

const someID = "3f2b8c1e-5a47-4d09-9c36-7e1f0a8b2d54"

func answerWith(server *emulator.Server, body func() string) {
	server.Intercept(func(*http.Request) emulator.Effect {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(body()))
		}
	})
}

func TestPagingEnds(t *testing.T) {
	for want, period := range map[string]int64{"cursor": 2, "pages": 1 << 40} {
		server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
		var pages atomic.Int64
		ctx, cancel := context.WithCancel(t.Context())
		answerWith(server, func() string {
			if pages.Add(1) > 1500 {
				cancel()
			}
			return fmt.Sprintf(`{"items":[],"next_cursor":"3f2b8c1e-5a47-4d09-9c36-%012d"}`, pages.Load()%period)
		})
		if _, err := storeFor(t, server, false).List(ctx, families.AnsibleRepository, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v after %d pages", err, pages.Load())
		}
		cancel()
	}
}

func TestNextLinksAreFollowed(t *testing.T) {
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	for i := range 5 {
		server.Insert(clitest.Collection(families.EventRule), emulator.Object{"name": fmt.Sprint("rule ", i)})
	}
	server.Inject(emulator.Fault{Effect: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.URL.RawQuery = "page[limit]=2"
		next.ServeHTTP(w, r)
	}})
	if rows, err := storeFor(t, server, false).List(t.Context(), families.EventRule, nil); len(rows) != 5 {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func TestAnIDAloneIsNotBelieved(t *testing.T) {
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	store := storeFor(t, server, false)
	for _, f := range families.All {
		if f.Key != family.ID {
			continue
		}
		row := `{"id":"` + someID + `","name":null}`
		one, list := row, "["+row+"]"
		if f.Envelope.InData {
			one = `{"data":` + row + `}`
		}
		if f.Envelope.Rows != "" {
			list = fmt.Sprintf(`{%q:%s}`, f.Envelope.Rows, list)
		}
		answerWith(server, func() string { return map[bool]string{true: one, false: list}[f.Read != nil] })
		_, read := store.Get(t.Context(), f, family.Record{family.ID: types.StringValue(someID)})
		errs := []error{read}
		if answerWith(server, func() string { return one }); f.Update != nil {
			_, write := store.Write(t.Context(), f, f.Update, family.Call{ID: someID, IfMatch: `"v"`})
			errs = append(errs, write)
		}
		answerWith(server, func() string { return list })
		_, listed := store.List(t.Context(), f, nil)
		for _, err := range append(errs, listed) {
			if err == nil || !strings.Contains(err.Error(), "has no "+f.FindBy[0]) {
				t.Errorf("%s: got %v", f.Name, err)
			}
		}
	}
}

func TestAnAnswerOfTheWrongTypeNamesTheFieldAndBothTypes(t *testing.T) {
	server, f := clitest.Server(t, emulator.Options{SkipContractCheck: true}), families.NetworkCredentialRule
	store := storeFor(t, server, false)
	for field, want := range map[string]string{
		`"priority":"first"`:          "the field priority is of type string, where the contract has integer",
		`"description":{"a":"first"}`: "the field description is of type object, where the contract has string",
		`"allowed_ports":[1,"first"]`: "the field allowed_ports is of type array of string, where the contract has array of integer",
	} {
		row := `{"id":"` + someID + `","name":"rule",` + field + `}`
		answerWith(server, func() string { return row })
		_, read := store.Get(t.Context(), f, family.Record{family.ID: types.StringValue(someID)})
		answerWith(server, func() string { return "[" + row + "]" })
		_, listed := store.List(t.Context(), f, nil)
		for _, err := range []error{read, listed} {
			refusal, isRefusal := errors.AsType[*client.Error](err)
			if !isRefusal || !strings.Contains(err.Error(), want) {
				t.Fatalf("got %v, want %q", err, want)
			}
			if !strings.Contains(refusal.Remedy, "API differs") || strings.Contains(err.Error(), "first") {
				t.Errorf("want the API blamed and no value quoted, got: %v; %s", err, refusal.Remedy)
			}
		}
	}
}

func TestCreatingRulesSparesTheRateLimit(t *testing.T) {
	server, f := clitest.Server(t, emulator.Options{SkipContractCheck: true}), families.EventRule
	store, proofs := storeFor(t, server, false), 0
	server.Intercept(func(r *http.Request) emulator.Effect {
		if strings.Contains(r.URL.Path, "srql") {
			proofs++
		}
		return nil
	})
	for i := range 40 {
		values := family.Record{"name": types.StringValue(fmt.Sprint("rule ", i))}
		if holders, err := store.Holders(t.Context(), f, values); err != nil || len(holders) > 0 {
			t.Fatal(holders, err)
		}
		server.Insert(clitest.Collection(f), emulator.Object{"name": values.Text("name")})
	}
	if server.ClearFaults(); proofs != 1 {
		t.Errorf("%d proofs, want only the one for the empty collection", proofs)
	}
}

func TestAHugeRuleCanBeReadAndDeleted(t *testing.T) {
	server, f := clitest.Server(t, emulator.Options{SkipContractCheck: true}), families.EventRule
	id := server.Insert(clitest.Collection(f), emulator.Object{"name": "huge", "match": emulator.Object{"a": strings.Repeat("x", 10<<20)}})
	store := storeFor(t, server, false)
	if _, err := store.Get(t.Context(), f, family.Record{family.ID: types.StringValue(id)}); err != nil {
		t.Error(err)
	}
	if _, err := store.Write(t.Context(), f, f.Delete, family.Call{ID: id}); err != nil || len(server.Objects(clitest.Collection(f))) > 0 {
		t.Error("not deleted:", err)
	}
}

func TestOneIDInTwoFamiliesIsTwoObjects(t *testing.T) {
	server := clitest.Server(t, emulator.Options{SkipContractCheck: true})
	store, rules := storeFor(t, server, true), []*family.Family{families.AlertRule, families.EventRule}
	for _, f := range rules {
		server.Insert(clitest.Collection(f), emulator.Object{"id": someID, "name": f.Name})
	}
	for i := range 20 {
		if got, err := store.Refresh(t.Context(), rules[i%2], family.Record{family.ID: types.StringValue(someID)}); got.Text("name") != rules[i%2].Name {
			t.Fatal(got, err)
		}
	}
	server.Insert(emulator.Repositories, emulator.Object{"id": someID, "name": "r", "git_url": "https://git.example.com/r.git"})
	f := families.AnsibleRepository
	held, _ := store.Get(t.Context(), f, family.Record{family.ID: types.StringValue(someID)})
	if _, err := store.Write(t.Context(), f, f.Update, family.Call{ID: someID, IfMatch: held.Text(family.ETag), Values: family.Record{"name": types.StringValue("s")}}); err != nil {
		t.Fatal(err)
	}
	if store.LastWrite(f, someID).IsZero() || !store.LastWrite(families.AnsibleController, someID).Equal(time.Time{}) {
		t.Error("a write is not remembered for its own family alone")
	}
}
