package passwords

import "testing"

func TestTellsTextThatHoldsAPassword(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"https://a.example.com/?x=1&api_key=h", "https://a.example.com/?Private%5FToken=h", "https://a.example.com/?sig=h", "https://a.example.com/#access_token=h",
			"https://0123456789abcdef0123@git.example.com/a.git", "https://hooks.slack.com/services/T0/B0/h", "password=h&user=u", "user[password]=h\r\n",
			`{"login": {"Password": "h"}}`, `{"n": {{inputs.n}}, "password": "h"}`, `[{"name": "api_key", "value": "h"}]`, `{"a": "{\"token\": \"h\"}"}`,
			"<login><Password>h</Password></login>", "Content-Disposition: form-data; name=\"password\"\r\n\r\nh",
		},
		false: {
			"https://a.example.com/token?page=2&token_type=x", "https://git@git.example.com/a.git", "https://a.example.com/?token={{vars.token}}&a=1",
			`{"password": "{{inputs.word}}", "use_token": true}`, "password=&user=u", "Rotate the password: yearly", "in:devices tags.secret:no",
		},
	} {
		for _, text := range texts {
			s := search{found: Paths{}, passwordKeys: map[string]bool{}}
			s.text(nil, text, false)
			if (len(s.found) > 0) != want {
				t.Errorf("%q: want %t", text, want)
			}
		}
	}
}
