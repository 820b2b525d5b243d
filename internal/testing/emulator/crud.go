package emulator

import (
	"cmp"
	"net/http"
)

func (c *call) create() *reply {
	body, refusal := c.document()
	if refusal != nil {
		return refusal
	}
	status, _ := c.route.success()
	return c.once(status, body, func() (*row, *reply) {
		fields, refusal := c.acceptFields(body, c.table.create)
		if refusal != nil {
			return nil, refusal
		}
		draft := c.table.draft(fields)
		if refusal := c.validate(nil, draft); refusal != nil {
			return nil, refusal
		}
		c.server.add(c.table, draft)
		c.changed = true
		c.noteWritten(draft)
		return draft, nil
	})
}

func (c *call) read() *reply {
	stored, refusal := c.find()
	if refusal != nil {
		return refusal
	}
	return c.show(http.StatusOK, stored)
}

func (c *call) update() *reply {
	body, refusal := c.document()
	if refusal != nil {
		return refusal
	}
	before, refusal := c.findCurrent()
	if refusal != nil {
		return refusal
	}
	changes, refusal := c.acceptFields(body, c.table.update)
	if refusal != nil {
		return refusal
	}
	delete(changes, c.table.key)
	after := before.with(changes)
	if refusal := c.validate(before, after); refusal != nil {
		return refusal
	}
	stored := c.save(before, after)
	c.noteWritten(stored)
	return c.show(http.StatusOK, stored)
}

func (c *call) enable() *reply  { return c.setEnabled(true) }
func (c *call) disable() *reply { return c.setEnabled(false) }

// setEnabled does not validate the row, which is why a rule with an expired certificate can be switched off.
func (c *call) setEnabled(enabled bool) *reply {
	before, refusal := c.findCurrent()
	if refusal != nil {
		return refusal
	}
	return c.show(http.StatusOK, c.save(before, before.with(Object{"enabled": enabled})))
}

func (c *call) delete() *reply {
	removed, refusal := c.remove()
	if refusal != nil {
		return refusal
	}
	status, body := c.route.success()
	if body == nil {
		return &reply{status: status}
	}
	return c.show(status, removed)
}

func (c *call) remove() (*row, *reply) {
	stored, refusal := c.find()
	if refusal = cmp.Or(c.checkPreconditionForm(), refusal); refusal != nil {
		return nil, refusal
	}
	if c.table.guard != nil {
		refusal = c.table.guard(c, stored)
	}
	if refusal == nil || !c.table.guardBeforeVersion {
		refusal = cmp.Or(c.checkVersion(stored), refusal)
	}
	if refusal != nil {
		return nil, refusal
	}
	c.table.remove(stored)
	c.changed = true
	return stored, nil
}

// document returns the fields that a request's body holds, unchecked.
func (c *call) document() (Object, *reply) {
	body, err := decodeObject(c.body)
	if err != nil {
		return nil, plainRefusal(http.StatusBadRequest)
	}
	if holdsNUL(body) && c.table.dialect == strict {
		return nil, invalidRequest("text must not hold a NUL")
	} else if holdsNUL(body) {
		return nil, plainRefusal(http.StatusInternalServerError)
	}
	if c.table.dialect == jsonAPI {
		return c.attributesOf(body)
	}
	if envelope := envelopeOf(c.route.requestBody()); envelope != "" {
		if body = body.child(envelope); body == nil {
			return nil, invalidRequest(envelope + " is required")
		}
	}
	if c.table.admit != nil {
		c.table.admit(body)
	}
	return body, nil
}

func (c *call) find() (*row, *reply) {
	if stored := c.table.rows[c.id]; stored != nil && !c.blind {
		return stored, nil
	}
	if c.table.absent != nil {
		return nil, c.table.absent(c)
	}
	if c.behavior.AbsentIsInvalid && c.table.versioned {
		return nil, unexplainedValidationError()
	}
	return nil, plainRefusal(http.StatusNotFound)
}

// findCurrent finds the row and holds it to the request's If-Match.
func (c *call) findCurrent() (*row, *reply) {
	stored, refusal := c.find()
	if refusal = cmp.Or(c.checkPreconditionForm(), refusal); refusal != nil {
		return nil, refusal
	}
	return stored, c.checkVersion(stored)
}

func (c *call) validate(before, after *row) *reply {
	if c.table.validate != nil {
		if refusal := c.table.validate(c, before, after); refusal != nil {
			return refusal
		}
	}
	for _, field := range c.table.secretFields {
		id := after.fields.Text(field)
		isNew := id != "" && (before == nil || before.fields.Text(field) != id)
		if isNew && c.server.table(Secrets).rows[id] == nil {
			return c.databaseRefusal(invalidField(field, "does not exist"))
		}
	}
	if field := c.table.clash(before, after); field != "" {
		return c.databaseRefusal(c.table.dialect.refuseValue(field, "has already been taken"))
	}
	return nil
}

// databaseRefusal is what reaches the client of a constraint that the database enforces.
func (c *call) databaseRefusal(plain *reply) *reply {
	switch _, keyed := c.receiptKey(); {
	case c.behavior.PlainClashes:
	case keyed:
		return coded(http.StatusServiceUnavailable, "idempotency_unavailable")
	case c.table.ownTransaction:
		return internalError()
	}
	return plain
}

func (c *call) save(before, after *row) *row {
	stored := c.server.replace(c.table, before, after)
	c.changed = stored != before
	return stored
}

func (c *call) noteWritten(stored *row) {
	if c.table.written != nil {
		c.table.written(c, stored)
	}
}

// show answers with one row.
func (c *call) show(status int, stored *row) *reply {
	if c.table.dialect == jsonAPI {
		return jsonAPIReply(status, c.resource(stored), Object{})
	}
	answer := jsonReply(status, enveloped(c.route, c.render(stored), Object{}))
	if c.table.versioned {
		answer.withHeader("ETag", c.tag(stored))
	}
	return answer
}

// enveloped puts an object or rows in the route's envelope, if it has one, beside the given members.
func enveloped[Data Object | []Object](r *route, data Data, members Object) any {
	_, body := r.success()
	if envelope := envelopeOf(body); envelope != "" {
		return members.with(Object{envelope: data})
	}
	return data
}

func (c *call) render(stored *row) Object {
	fields := c.table.view(stored)
	for _, field := range c.table.hidden {
		delete(fields, field)
	}
	if c.behavior.EarlyIdentity {
		delete(fields, localLogin)
	}
	return c.extended(fields)
}

func (c *call) extended(fields Object) Object {
	if len(c.behavior.ExtraFields) == 0 {
		return fields
	}
	return fields.with(c.behavior.ExtraFields)
}
