package paging_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

func TestPatternsThatPCREReadsOtherwiseAreUnsure(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          paging.Truth
	}{
		{`^Caf`, "Café", paging.Yes},
		{`^Café$`, "Café", paging.Yes},
		{`^Tea`, "Café", paging.No},
		{`^Caf.$`, "Café", paging.Maybe},
		{`(?i)CAFÉ`, "Café", paging.Maybe},
		{`a\hb`, "a b", paging.Maybe},
		{`a\\hb`, `a\hb`, paging.Yes},
		{`\Qa.b\E`, "a.b", paging.Maybe},
		{`(*UTF)a`, "a", paging.Maybe},
		{`a$`, "a\n", paging.Maybe},
		{`^(?!pay)\w+\.\d\x41$`, "shop.1A", paging.Yes},
		{`^(a+)+$`, strings.Repeat("a", 60) + "!", paging.Maybe},
	} {
		match := paging.ParseExpression(monitoring.Object{"field": "alert.title", "matches": c.pattern})
		if got := match.Matches(paging.Alert{Fields: monitoring.Object{"title": c.text}}); got != c.want {
			t.Errorf("%s on %q gives %d, want %d", c.pattern, c.text, got, c.want)
		}
	}
}

func randomExpression(random *rand.Rand, depth int) monitoring.Object {
	field := paging.MetadataPrefix + []string{"team", "site"}[random.IntN(2)]
	word := func() monitoring.JSON { return []string{"a", "b", "c"}[random.IntN(3)] }
	kinds := 4
	if depth > 0 {
		kinds = 7
	}
	switch kind := random.IntN(kinds); kind {
	case 0:
		return monitoring.Object{field: word()}
	case 1:
		return monitoring.Object{"field": field, "in": []monitoring.JSON{word(), word()}}
	case 2:
		return monitoring.Object{"field": field, "exists": random.IntN(2) == 0}
	case 3:
		return monitoring.Object{paging.SeverityField: []string{"info", "critical"}[random.IntN(2)]}
	case 4:
		return monitoring.Object{"not": randomExpression(random, depth-1)}
	default:
		operands := []monitoring.JSON{randomExpression(random, depth-1), randomExpression(random, depth-1)}
		return monitoring.Object{[]string{"all", "any"}[kind-5]: operands}
	}
}

func TestTheSearchAgreesWithTryingEveryAlert(t *testing.T) {
	var alerts []paging.Alert
	labels := []monitoring.JSON{"a", "b", "c", "other", nil}
	for _, severity := range []string{"info", "warning", "critical"} {
		for _, team := range labels {
			for _, site := range labels {
				metadata := monitoring.Object{"team": team, "site": site}
				alerts = append(alerts, paging.Alert{Fields: monitoring.Object{"severity": severity, "metadata": metadata}})
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		first, second := randomExpression(random, 2), randomExpression(random, 2)
		x, y := paging.ParseExpression(first), paging.ParseExpression(second)
		canMatch := slices.ContainsFunc(alerts, func(a paging.Alert) bool { return y.Matches(a) == paging.Yes })
		covers := !slices.ContainsFunc(alerts, func(a paging.Alert) bool { return y.Matches(a) == paging.Yes && x.Matches(a) == paging.No })
		if y.CanMatch() != canMatch || x.Covers(y) != covers {
			t.Fatalf("%v and %v: CanMatch is %t and Covers %t, want %t and %t", first, second, y.CanMatch(), x.Covers(y), canMatch, covers)
		}
	}
}

func TestAPatternCoversItself(t *testing.T) {
	broad := paging.ParseExpression(decoded(t, `{"field":"alert.title","matches":"^db"}`))
	narrow := paging.ParseExpression(decoded(t, `{"all":[{"field":"alert.title","matches":"^db"},{"alert.severity":"info"}]}`))
	if !broad.Covers(narrow) || narrow.Covers(broad) {
		t.Errorf("Covers is %t one way and %t the other", broad.Covers(narrow), narrow.Covers(broad))
	}
}
