package modeltest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

var broken = flag.Bool("broken", false, "compile broken overlays, and check that the model catches each")

// breakages are each one edit to one file. The compiler reads the edited copy, and the work tree stays as it is.
var breakages = []struct{ name, file, sound, faulty, promise string }{
	{
		// The header goes at the last moment: a write that is known to lack it also loses its retries, which is another fault.
		"an update without If-Match", "internal/client/transport.go",
		"state.attempts++", `if request.Method == "PATCH" && !bytes.Contains([]byte(request.URL.Path), []byte("repositories")) { request.Header.Del("If-Match") }; state.attempts++`,
		editsStand,
	},
	{
		"any conflict taken for the server's own write", "provider/overlay/precondition/writer.go",
		"if len(edited) > 0 {", "if len(edited) > 0 && !c.Family.Versioned {", editsStand,
	},
	{
		"no read after a pause", "internal/remote/store.go",
		"return client.RetryNever", "return client.RetryUnsent", editsStand,
	},
	{
		"a new key on each retry", "internal/client/transport.go",
		"request.GetBody = nil", `request.Header.Set("Idempotency-Key", fmt.Sprintf("00000000-0000-4000-8000-%012x", time.Now().UnixNano()&0xffffffffffff))`,
		nothingLost + "|" + ridesOut,
	},
	{
		"a create without a key repeated blindly", "provider/overlay/idempotency/unkeyed.go",
		"case found != nil:", "case found != nil && false:", ridesOut,
	},
	{
		"material sent again after a lost answer", "provider/overlay/precondition/writer.go",
		"if inPlace && (", "if len(w.Moves) > 0 && mayHaveLanded { return current, false, nil }\nif inPlace && (",
		exactlyOnce,
	},
	{
		"any 404 taken for a deletion", "internal/remote/get.go",
		"refusal := client.AsError(err)", "refusal := client.AsError(err)\nif refusal.Status == 404 { return ErrAbsent }", nothingLost,
	},
	{
		"an expired token's 404 believed", "internal/remote/exchange.go",
		"if f.EmptyWhenUnauthenticated && ", "if false && ", nothingLost + "|" + ridesOut,
	},
}

func TestBrokenOverlaysAreCaught(t *testing.T) {
	root, err := filepath.Abs(filepath.Join("..", "..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	for _, breakage := range breakages {
		t.Run(breakage.name, func(t *testing.T) {
			original := filepath.Join(root, breakage.file)
			source, err := os.ReadFile(original)
			if count := strings.Count(string(source), breakage.sound); err != nil || count != 1 {
				t.Fatalf("%s has %q %d times, want once (%v)", breakage.file, breakage.sound, count, err)
			}
			if !*broken {
				t.Skip("needs -broken, since it compiles the provider again")
			}
			folder := t.TempDir()
			edited, overlay := filepath.Join(folder, "broken.go"), filepath.Join(folder, "overlay.json")
			for name, content := range map[string]string{
				edited:  strings.Replace(string(source), breakage.sound, breakage.faulty, 1),
				overlay: family.Document(map[string]map[string]string{"Replace": {original: edited}}),
			} {
				if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			output, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-ldflags=-s -w", "-count=1",
				"-run=^TestModel$", ".", "-seeds=8", "-steps=40").CombinedOutput()
			finding := regexp.MustCompile("broken promise: (" + breakage.promise + ").*").Find(output)
			if finding == nil {
				t.Fatalf("the model did not find that %q is broken:\n%s", breakage.promise, output)
			}
			t.Logf("%s", finding)
		})
	}
}
