package emulator

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Drop closes the connection without handling the request.
func Drop() Effect {
	return func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }
}

// LoseAnswer handles the request, and then closes the connection.
func LoseAnswer() Effect {
	return func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		record(r, next)
		panic(http.ErrAbortHandler)
	}
}

// TruncateAnswer handles the request, and closes the connection halfway through the body. An answer that has no body
// is lost whole.
func TruncateAnswer() Effect {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := record(r, next)
		if length := answer.Body.Len(); length > 0 {
			answer.Header().Set("Content-Length", strconv.Itoa(length))
			answer.Body.Truncate(length / 2)
			relay(w, answer)
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

// Respond answers in the emulator's place.
func Respond(status int, contentType, body string) Effect {
	return answerWith(&reply{status: status, mediaType: contentType, body: body})
}

// RespondAfterHandling handles the request, and then answers with a gateway's error page.
func RespondAfterHandling(status int) Effect {
	page := Respond(status, "text/html", fmt.Sprintf("<html><body><h1>%d %s</h1></body></html>", status, http.StatusText(status)))
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		record(r, next)
		page(w, r, next)
	}
}

// RetryAfter refuses in plain text, with a Retry-After header.
func RetryAfter(status, seconds int) Effect {
	return answerWith(textReply(status, http.StatusText(status)).withHeader("Retry-After", strconv.Itoa(seconds)))
}

// InProgress answers as if an earlier request with the same idempotency key were still running.
func InProgress() Effect {
	return answerWith(conflict("idempotency_in_progress"))
}

// Redirect answers 307, which asks the client to send the same request to the URL.
func Redirect(url string) Effect {
	return answerWith((&reply{status: http.StatusTemporaryRedirect}).withHeader("Location", url))
}

// EchoRequest answers with an error whose message repeats the request's headers and body.
func EchoRequest(status int) Effect {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		var echo bytes.Buffer
		// Neither can fail: both ends are in memory.
		_ = r.Header.Write(&echo)
		_, _ = io.Copy(&echo, r.Body)
		explained(status, "invalid_request", "could not process: "+echo.String()).write(w)
	}
}

// Oversized streams a 200 of about that many bytes of JSON, with no Content-Length, until the client stops reading.
func Oversized(size int64) Effect {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", jsonMediaType)
		_, err := io.WriteString(w, `{"padding":"`)
		chunk := bytes.Repeat([]byte("x"), 64<<10)
		for left := size; left > 0 && err == nil; left -= int64(len(chunk)) {
			_, err = w.Write(chunk[:min(left, int64(len(chunk)))])
		}
		_, _ = io.WriteString(w, `"}`)
	}
}

// Before runs a function, which may block, and then handles the request.
func Before(run func()) Effect {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		run()
		next.ServeHTTP(w, r)
	}
}

type duringKey struct{}

// During runs a function, which may block, while the request holds its idempotency key and has written nothing.
func During(run func()) Effect {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), duringKey{}, run)))
	}
}

// After runs a function, which may block, between handling the request and answering it.
func After(run func()) Effect {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := record(r, next)
		run()
		relay(w, answer)
	}
}

func answerWith(answer *reply) Effect {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { answer.write(w) }
}

func record(r *http.Request, next http.Handler) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	next.ServeHTTP(answer, r)
	return answer
}

// LandLate gives the client another effect at once, and handles the request only after so many more of its path.
func (s *Server) LandLate(requests int, meanwhile Effect) Effect {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		s.Inject(Fault{Path: r.URL.Path, Skip: requests - 1, Effect: After(func() { record(r, next) })})
		meanwhile(w, r, next)
	}
}
