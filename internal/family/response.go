package family

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The members of the envelopes that ServiceRadar uses.
const (
	dataMember       = "data"
	attributesMember = "attributes"
	typeMember       = "type"
	linksMember      = "links"
	cursorMember     = "next_cursor"
)

// Envelope says where a family's answers hold their objects.
type Envelope struct {
	InData  bool   // a single object stands under `data`
	JSONAPI bool   // an object's fields, but for its ID, stand under `attributes`
	Rows    string // the member that holds a list's rows; empty for a bare array
}

// Decode reads an answer that holds one object.
func (f *Family) Decode(body []byte) (Record, error) {
	var object rawObject
	if err := json.Unmarshal(body, &object); err != nil {
		return nil, expected("a JSON object", err)
	}
	if f.Envelope.InData {
		var err error
		if object, err = innerObject(object, dataMember); err != nil {
			return nil, err
		}
	}
	// A singleton has no key by which a proxy's JSON could be told from the server's.
	if f.Key == "" && !slices.ContainsFunc(f.Attributes, func(a Attribute) bool { return a.Field != "" && object[a.Field] != nil }) && !f.Envelope.JSONAPI {
		return nil, errors.New("it holds none of the fields")
	}
	return f.record(object)
}

// DecodePage reads the answer to a list call. JSON that merely lacks the rows does not pass for an empty list.
func (f *Family) DecodePage(body []byte) (page Page, err error) {
	if f.Envelope.Rows != "" {
		var envelope rawObject
		if err := json.Unmarshal(body, &envelope); err != nil {
			return Page{}, expected("a JSON object", err)
		}
		if cursor := envelope[cursorMember]; f.Paged && !absent(cursor) {
			if page.Next, err = decodeText(cursor); err != nil {
				return Page{}, fmt.Errorf("%s: %w", cursorMember, err)
			}
		}
		if !f.Paged {
			if page.Next, err = nextQuery(envelope[linksMember]); err != nil {
				return Page{}, err
			}
		}
		body = envelope[f.Envelope.Rows]
	}
	var rows []rawObject
	if err := json.Unmarshal(body, &rows); err != nil || rows == nil {
		return Page{}, errors.New("it holds no list")
	}
	page.Rows = make([]Record, len(rows))
	// Every read of a plan waits for this, so all cores take part.
	var decoding errgroup.Group
	size := max(rowsForACore, (len(rows)+runtime.GOMAXPROCS(0)-1)/runtime.GOMAXPROCS(0))
	for first := 0; first < len(rows); first += size {
		decoding.Go(func() (err error) {
			for i := first; i < min(first+size, len(rows)) && err == nil; i++ {
				page.Rows[i], err = f.record(rows[i])
			}
			return err
		})
	}
	if err = decoding.Wait(); err != nil {
		return Page{}, err
	}
	return page, nil
}

const rowsForACore = 32

// nextQuery returns the query of `links.next`. Its host and path are ignored: behind a proxy they are not the
// endpoint's, and a credential goes nowhere else.
func nextQuery(links json.RawMessage) (string, error) {
	next := Members(string(links))["next"]
	if href := Members(string(next))["href"]; href != nil {
		next = href
	}
	if absent(next) {
		return "", nil
	}
	text, err := decodeText(next)
	if link, invalid := url.Parse(text); err == nil && invalid == nil && (text == "" || len(link.Query()) > 0) {
		return link.Query().Encode(), nil
	}
	return "", errors.New("links.next names no page")
}

// innerObject returns an empty object for a member that is absent.
func innerObject(outer rawObject, name string) (rawObject, error) {
	inner := rawObject{}
	if raw := outer[name]; !absent(raw) && json.Unmarshal(raw, &inner) != nil {
		return nil, fmt.Errorf("%s: the value is not an object", name)
	}
	return inner, nil
}

func (f *Family) record(object rawObject) (Record, error) {
	if f.Envelope.JSONAPI {
		fields, err := innerObject(object, attributesMember)
		if err != nil {
			return nil, err
		}
		fields[ID], object = object[ID], fields
	}
	r, err := decodeRecord(f.Attributes, object)
	switch {
	case err != nil, f.ReadOnly, f.Attribute(ID).Field != "":
	case f.Key == "":
		r[ID] = types.StringValue(f.Name)
	default:
		r[ID] = r[f.Key]
	}
	return r, err
}

func decodeRecord(attributes []Attribute, object rawObject) (Record, error) {
	r := make(Record, len(attributes))
	for i := range attributes {
		a, d := &attributes[i], decoder{}
		value, err := d.value(a, a.within(object), false)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.Field, err)
		}
		r[a.Name] = value
		if a.Mode != Computed {
			r.noteUnheld(a.Name, d.unheld)
		}
	}
	return r, nil
}

// within finds a top-level attribute's JSON in an answer.
func (a *Attribute) within(object rawObject) json.RawMessage {
	if outer, inner, nested := strings.Cut(a.ReportedAs, "."); nested {
		return Members(string(object[outer]))[inner]
	}
	switch raw := object[a.Field]; {
	case a.Field == "":
		return nil
	case absent(raw) && a.EmptyWhenAbsent:
		return a.emptyJSON()
	default:
		return raw
	}
}

// DecodeObject reads a JSON object that belongs to no family.
func DecodeObject(attributes []Attribute, body []byte) (Record, error) {
	var object rawObject
	if err := json.Unmarshal(body, &object); err != nil {
		return nil, expected("a JSON object", err)
	}
	return decodeRecord(attributes, object)
}
