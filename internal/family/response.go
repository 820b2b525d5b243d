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
		data, err := innerObject(object, dataMember)
		if err != nil {
			return nil, err
		}
		object = data
	}
	// A singleton has no key by which a proxy's JSON could be told from the server's.
	if f.Key == "" && !f.Envelope.JSONAPI && !f.hasAnyField(object) {
		return nil, errors.New("it holds none of the fields")
	}
	return f.record(object)
}

func (f *Family) hasAnyField(object rawObject) bool {
	return slices.ContainsFunc(f.Attributes, func(a Attribute) bool { return a.Field != "" && object[a.Field] != nil })
}

// DecodePage reads the answer to a list call.
func (f *Family) DecodePage(body []byte) (Page, error) {
	objects, next, err := f.SplitPage(body)
	if err != nil {
		return Page{}, err
	}
	rows, err := f.DecodeRows(objects)
	return Page{Rows: rows, Next: next}, err
}

// SplitPage finds the rows in the answer to a list call, and Page.Next. JSON that merely lacks the rows does not pass for
// an empty list.
func (f *Family) SplitPage(body []byte) (objects []json.RawMessage, next string, err error) {
	if f.Envelope.Rows != "" {
		var envelope rawObject
		if err := json.Unmarshal(body, &envelope); err != nil {
			return nil, "", expected("a JSON object", err)
		}
		next, err = f.nextPage(envelope)
		if err != nil {
			return nil, "", err
		}
		body = envelope[f.Envelope.Rows]
	}
	if err := json.Unmarshal(body, &objects); err != nil || objects == nil {
		return nil, "", errNoList
	}
	return objects, next, nil
}

var errNoList = errors.New("it holds no list")

// nextPage reads Page.Next from a list's envelope.
func (f *Family) nextPage(envelope rawObject) (string, error) {
	if !f.Paged {
		return nextQuery(envelope[linksMember])
	}
	if absent(envelope[cursorMember]) {
		return "", nil
	}
	cursor, err := decodeText(envelope[cursorMember])
	if err != nil {
		return "", fmt.Errorf("%s: %w", cursorMember, err)
	}
	return cursor, nil
}

// minBatchRows is the fewest rows that are worth a goroutine of their own.
const minBatchRows = 32

// DecodeRows decodes a list's rows on all cores, because every read of a plan waits for them.
func (f *Family) DecodeRows(objects []json.RawMessage) ([]Record, error) {
	cores := runtime.GOMAXPROCS(0)
	batchRows := max(minBatchRows, (len(objects)+cores-1)/cores)
	rows := make([]Record, len(objects))
	var batches errgroup.Group
	for first := 0; first < len(objects); first += batchRows {
		end := min(first+batchRows, len(objects))
		batches.Go(func() error {
			for i := first; i < end; i++ {
				var object rawObject
				if err := json.Unmarshal(objects[i], &object); err != nil {
					return errNoList
				}
				row, err := f.record(object)
				if err != nil {
					return err
				}
				rows[i] = row
			}
			return nil
		})
	}
	err := batches.Wait()
	return rows, err
}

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
	if err != nil {
		return "", errNoNextPage
	}
	if text == "" {
		return "", nil
	}
	link, err := url.Parse(text)
	if err != nil || len(link.Query()) == 0 {
		return "", errNoNextPage
	}
	return link.Query().Encode(), nil
}

var errNoNextPage = errors.New("links.next names no page")

// innerObject returns a member that is an object. A member that is absent reads as an empty one.
func innerObject(outer rawObject, name string) (rawObject, error) {
	inner := rawObject{}
	if absent(outer[name]) {
		return inner, nil
	}
	if err := json.Unmarshal(outer[name], &inner); err != nil {
		return nil, fmt.Errorf("%s: the value is not an object", name)
	}
	return inner, nil
}

// record decodes one object. Where the API has no ID, the object's key or the singleton's name serves as one.
func (f *Family) record(object rawObject) (Record, error) {
	if f.Envelope.JSONAPI {
		fields, err := innerObject(object, attributesMember)
		if err != nil {
			return nil, err
		}
		fields[ID] = object[ID]
		object = fields
	}
	r, err := decodeRecord(f.Attributes, object)
	if err != nil {
		return nil, err
	}
	if f.ReadOnly || f.Attribute(ID).Field != "" {
		return r, nil
	}
	if f.Key == "" {
		r[ID] = types.StringValue(f.Name)
	} else {
		r[ID] = r[f.Key]
	}
	return r, nil
}

func decodeRecord(attributes []Attribute, object rawObject) (Record, error) {
	r := make(Record, len(attributes))
	for i := range attributes {
		a := &attributes[i]
		var d decoder
		value, err := d.value(a, a.within(object), false)
		if err != nil {
			return nil, a.typeError(a.within(object))
		}
		r[a.Name] = value
		if a.isLackedBy(object) {
			r.addLacked(a.Name)
			r[a.Name] = a.valueWhenLacked(value)
		}
		if a.Mode != Computed {
			r.addUnmappedPaths(a.Name, d.unmapped)
		}
	}
	return r, nil
}

// within finds a top-level attribute's JSON in an answer.
func (a *Attribute) within(object rawObject) json.RawMessage {
	if outer, inner, nested := strings.Cut(a.ReportedAs, "."); nested {
		return Members(string(object[outer]))[inner]
	}
	if a.Field == "" {
		return nil
	}
	raw := object[a.Field]
	if absent(raw) && a.EmptyWhenAbsent {
		return a.emptyJSON()
	}
	return raw
}

// DecodeObject reads a JSON object that belongs to no family.
func DecodeObject(attributes []Attribute, body []byte) (Record, error) {
	var object rawObject
	if err := json.Unmarshal(body, &object); err != nil {
		return nil, expected("a JSON object", err)
	}
	return decodeRecord(attributes, object)
}
