package passwords

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// No schema marks these passwords, so the patterns err towards hiding a value.
var (
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notLetters = regexp.MustCompile(`[^a-z]+`)
	// passwordWords matches a key in the form that namesPassword gives it: lower-case words, each between underscores.
	passwordWords = regexp.MustCompile(`pass_?(word|wd|phrase|code)|` +
		`secret|token|cookie|credential|authorization|community|bearer|connection_?string|` +
		`(api|access|private|priv|auth|license|licence|signing|encryption|shared|client|app|account|ssh|tls|master|` +
		`routing|integration|subscription)_?key|` +
		`session_?(id|key)|_(pass|pwd|pw|psk|pin|jwt|dsn)_|_(auth|authentication)_$|^_x_.*_(key|signature)_$`)
	// aboutAPassword matches names such as token_url, which say where or how a password is used.
	aboutAPassword = regexp.MustCompile(`_(url|uri|endpoint|file|path|name|username|user|type|kind|method|mode|` +
		`field|slot|ttl|seconds|ms|length|count)_$|^_(max|min)_|_credential_(secret_|rule_)?id_$`)
	// passwordInText matches text that is a credential whatever its key.
	passwordInText = regexp.MustCompile(`(?i)://[^/\s:@]*:[^/\s]+@|://[^/\s:@]{16,}@|` + // before a URL's host
		`[?&](key|sig|signature|code|sid)=[^&\s]|` + // in a query
		`PRIVATE KEY-----|` +
		`(^|: *)(bearer|basic) [\w+/=.~-]{12,}\s*$|` + // in a header
		`hooks\.slack\.com/\w+/\w|/(api/webhooks|webhookb2)/\w`) // in a webhook's path
	// namedValue captures the name that stands before a value.
	namedValue = regexp.MustCompile(`([\w.%\[\]-]+)=["']?[^=&;\s"']|` + // in a query or a form
		`["']([\w .-]+)\\?["']\s*:\s*(?:\\?["'][^"'\\]|[\d\[{])|` + // in JSON that does not parse
		`<([\w:.-]+)[^<>]*>\s*(?:[^<\s]|<!\[)|` + // in XML
		`; name="([^"]+)"`) // in a multipart form
	// notAPassword matches a reference to a secret, a flag, and a header's scheme with nothing after it.
	notAPassword = regexp.MustCompile(`^((credentialref|secretref):\S+|(?i:true|false|bearer|basic|token|))$`)
	// template matches what a check fills in as it runs. The group is the key of an input, or of the target's metadata.
	template = regexp.MustCompile(`(?:\{\{|\$\{)\s*(?:(?:inputs|target)\.(?:metadata\.)?([\w.-]+)|(?:vars|steps)\.[\w.-]+)\s*\}\}?`)
)

// namesPassword reports whether a key is one under which people keep a password, however it is spelt.
func namesPassword(key string) bool {
	snakeCase := strings.ToLower(wordStart.ReplaceAllString(key, "${1}_$2"))
	words := notLetters.ReplaceAllString("_"+snakeCase+"_", "_")
	hasPasswordWord := passwordWords.MatchString(words) || passwordWords.MatchString(strings.ReplaceAll(words, "_", ""))
	return hasPasswordWord && !aboutAPassword.MatchString(words)
}

// isPassword reports whether text is or holds a password, given whether its key names one.
func isPassword(text string, named bool) bool {
	text = strings.TrimSpace(template.ReplaceAllString(text, ""))
	switch {
	case !named && !strings.ContainsAny(text, ":=</ "), notAPassword.MatchString(text):
		return false
	case named || passwordInText.MatchString(text):
		return true
	}
	return slices.ContainsFunc(namedValue.FindAllStringSubmatch(text, -1), func(groups []string) bool {
		name, _ := url.QueryUnescape(strings.Join(groups[1:], "")) // what does not decode is no name
		return namesPassword(name)
	})
}
