package emulator

import (
	"maps"
	"net/http"
)

const (
	jsonMediaType    = "application/json; charset=utf-8"
	textMediaType    = "text/plain; charset=utf-8"
	jsonAPIMediaType = "application/vnd.api+json"
)

// reply is an answer that is encoded only after the database is unlocked.
type reply struct {
	status    int
	mediaType string
	header    http.Header
	// body is nil for none, a string for plain text, and otherwise encoded as JSON.
	body any
}

func (r *reply) withHeader(name, value string) *reply {
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set(name, value)
	return r
}

func (r *reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if r.body == nil {
		w.WriteHeader(r.status)
		return
	}
	w.Header().Set("Content-Type", r.mediaType)
	w.WriteHeader(r.status)
	// A failed write means that the client has left.
	if text, ok := r.body.(string); ok {
		_, _ = w.Write([]byte(text))
	} else {
		_, _ = w.Write(encode(r.body))
	}
}

func jsonReply(status int, body any) *reply {
	return &reply{status: status, mediaType: jsonMediaType, body: body}
}

func textReply(status int, text string) *reply {
	return &reply{status: status, mediaType: textMediaType, body: text}
}

// plainRefusal is the web framework's own error page.
func plainRefusal(status int) *reply {
	return jsonReply(status, Object{"errors": Object{"detail": http.StatusText(status)}})
}

func coded(status int, code string) *reply {
	return jsonReply(status, Object{"error": code})
}

func explained(status int, code, message string) *reply {
	return jsonReply(status, Object{"error": code, "message": message})
}

func internalError() *reply {
	return explained(http.StatusInternalServerError, "internal_error", "An unexpected error occurred")
}

func conflict(code string) *reply {
	return coded(http.StatusConflict, code)
}

func invalidRequest(message string) *reply {
	return explained(http.StatusBadRequest, "invalid_request", message)
}

func invalidField(field, message string) *reply {
	return validationError(Object{"field": field, "message": message})
}

// unexplainedValidationError is what the server says of any error that it has no words for.
func unexplainedValidationError() *reply {
	return validationError(Object{"message": "Validation error"})
}

func validationError(detail Object) *reply {
	return jsonReply(http.StatusUnprocessableEntity, Object{"error": "validation_error", "details": []Object{detail}})
}
