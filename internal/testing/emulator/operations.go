package emulator

import (
	"net/http"
	"path"
)

// operation answers one request, with the database locked.
type operation func(*call) *reply

// standalone holds the operations that belong to no collection, by their IDs in the contract.
var standalone = map[string]operation{
	"getPublishedDocument": (*call).readPublishedDocument,
	"getQueryCatalog":      underQueryLimit((*call).readQueryCatalog),
	"runQuery":             underQueryLimit((*call).runQuery),
	"getReadiness":         (*call).readReadiness,
	"createAccessToken":    (*call).exchangeClientCredentials,
}

// operationFor chooses a route's behavior: its family's own, or else what its method and path mean in any
// collection. It returns nil when there is neither.
func operationFor(r *route, s *shape, f *family) operation {
	if s == nil {
		return standalone[r.Operation.OperationID]
	}
	if own := f.operations[r.Operation.OperationID]; own != nil {
		return own
	}
	if r.isSearch() {
		return (*call).list
	}
	switch r.Method + " " + r.Path {
	case http.MethodGet + " " + s.item:
		return (*call).read
	case http.MethodPatch + " " + s.item, http.MethodPut + " " + s.item:
		// Every PUT of ServiceRadar's keeps the fields that the body leaves out.
		return (*call).update
	case http.MethodDelete + " " + s.item:
		return (*call).delete
	case http.MethodGet + " " + s.base:
		if f.dialect == jsonAPI {
			return (*call).listResources
		}
		return (*call).list
	case http.MethodPost + " " + s.base:
		return (*call).create
	case http.MethodPost + " " + path.Join(s.item, "enable"):
		return (*call).enable
	case http.MethodPost + " " + path.Join(s.item, "disable"):
		return (*call).disable
	}
	return nil
}
