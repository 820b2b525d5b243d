package family_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/text/unicode/norm"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var document = family.Attribute{Type: types.StringType, Mode: family.Cleared, Limits: family.Limits{Format: family.FormatJSONObject}}

// inState is a server's JSON as Terraform holds it, which is in NFC.
func inState(t *testing.T, held string) types.String {
	t.Helper()
	value, err := document.Decode(json.RawMessage(held))
	if err != nil {
		t.Fatal(err)
	}
	return types.StringValue(norm.NFC.String(value.(types.String).ValueString()))
}

func TestJSONSettles(t *testing.T) {
	for written, held := range map[string]string{
		`{"a":1,"a":"x"}`:                          `{"a":"x"}`,
		`{"a":">\u0300"}`:                          "{\"a\":\">\u0300\"}",
		`{"a":"\n\u0303"}`:                         "{\"a\":\"\\n\u0303\"}",
		`{"cafe\u0301":1}`:                         "{\"cafe\u0301\":1}",
		`{"r":0.` + strings.Repeat("3", 150) + `}`: `{"r":0.3333333333333333}`,
		`{"n":1e23,"z":-0.0}`:                      `{"z":0,"n":100000000000000000000000}`,
	} {
		if got := inState(t, held); !document.Same(types.StringValue(written), got) {
			t.Errorf("%s is not the same as %s", written, got)
		}
	}
	for _, pair := range [][2]string{{`[9007199254740993]`, `[9007199254740992]`}, {`[1]`, `["1"]`}, {`[0.1]`, `[0.10000000000000003]`}, {`{"a":null}`, `{}`}} {
		if family.SameJSON(pair[0], pair[1]) {
			t.Errorf("%q are the same", pair)
		}
	}
	if got := inState(t, `{"b":{"z":1,"aa":2.50},"aa":3}`).ValueString(); got != `{"aa":3,"b":{"aa":2.50,"z":1}}` {
		t.Errorf("keys are not sorted: %s", got)
	}
	if got := string(document.Encode(types.StringValue(`{"a":1,"a":"x"}`))); got != `{"a":"x"}` {
		t.Errorf("the server is left to choose between keys: %s", got)
	}
}

func TestCanonicalFormIsStableAndJSONSurvivesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 1))
	alphabet := []rune("aeJ<>&\"\\ \t\r\r\n\n\ufeff\u00a0\u0300\u0301\u030c\u0338\u2000\u2028\u212b\u1100\u1161\u00e9\U0001d15e\U0001d165")
	text := func() string {
		runes := make([]rune, random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for range 3000 {
		for _, limits := range []family.Limits{{}, {LowerCase: true}, {Verbatim: true}, {Format: family.FormatCertificates}} {
			if once := limits.Clean(text()); limits.Clean(once) != once {
				t.Fatalf("%+q is cleaned again to %+q", once, limits.Clean(once))
			}
		}
		held := family.Document(map[string]any{text(): text(), text(): []any{random.NormFloat64(), map[string]int{text(): 1, text(): 2}}})
		state := inState(t, held)
		sent := document.Encode(document.Canonical(state))
		var before, after any
		if json.Unmarshal([]byte(held), &before) != nil || json.Unmarshal(sent, &after) != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%+q is sent back as %+q", held, sent)
		}
		if again := inState(t, string(sent)); !again.Equal(state) || !family.SameJSON(held, state.ValueString()) {
			t.Fatalf("%+q comes back as %+q", state, again)
		}
	}
}

func TestLimitsOfJSONAndText(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	sized := func(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }
	open := family.Limits{Accepts: []string{family.JSONString, family.JSONNumber, family.JSONObject}}
	for text, want := range map[string]string{
		nested(100): "", nested(101): "100 levels", nested(20000): "100 levels", sized(4 << 20): "", sized(4<<20 + 1): "4 MiB",
		`{"a":1e308,"b":0e-999}`: "", `{"a":1e10000000}`: "double", `{"a":-1e-10000000}`: "double",
		`{"a":"\u0000"}`: "NUL", `{"\u0000":1}`: "NUL", `{"a":"\\u0000"}`: "", "a\x00": "NUL",
	} {
		for _, limits := range []family.Limits{document.Limits, open} {
			if got := limits.TextProblem(text); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%.40q: got %q, want %q", text, got, want)
			}
		}
	}
	if got := document.Limits.TextProblem("\r\n{\r\n\"a\": 1,\r\n}\r\n"); !strings.Contains(got, "line 4") {
		t.Errorf("got %q", got)
	}
}

func TestJoinedCertificateFilesAreCleaned(t *testing.T) {
	const block = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"
	for _, joint := range []string{"\r\n\ufeff", "\ufeff", ""} {
		if got := (family.Limits{Format: family.FormatCertificates}).Clean("\ufeff" + block + joint + block); got != block+"\n"+block {
			t.Errorf("got %q", got)
		}
	}
}
