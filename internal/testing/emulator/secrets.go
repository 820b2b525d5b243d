package emulator

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

const awxRotationDays = 90

func secretFamily() *family {
	return &family{
		order:     byText("name"),
		unique:    [][]string{{"provider", "name"}},
		hidden:    []string{"managed_by"},
		initial:   Object{"credential_kind": "", "source_type": "internal_encrypted", "rotation_state": "active"},
		versioned: true,
		validate:  validateSecret,
		complete:  completeSecret,
		guard: func(c *call, stored *row) *reply {
			return cmp.Or(refuseManaged(stored), guardUse("credential_in_use")(c, stored))
		},
		operations: map[string]operation{"rotateCredentialSecret": (*call).rotateSecret},
	}
}

func refuseManaged(secret *row) *reply {
	if secret.fields["managed_by"] != nil {
		return invalidField("managed_by", "is managed by a cloud integration")
	}
	return nil
}

func validateSecret(c *call, before, after *row) *reply {
	if before != nil {
		return refuseManaged(before)
	}
	provider := after.fields.Text("provider")
	if len(methodsOf(provider)) == 0 {
		return invalidRequest("unknown credential provider " + provider)
	}
	method := findMethod(provider, after.fields.Text("auth_method"))
	if method == nil {
		return coded(http.StatusBadRequest, "credential_method_not_found")
	}
	if refusal := method.check(textValues(after.fields.child("values")), c.behavior.Newer); refusal != nil {
		return refusal
	}
	completeSecret(c.server, nil, after)
	return nil
}

// completeSecret turns "auth_method" and "values" into what is stored in their place.
func completeSecret(s *Server, before, after *row) {
	fields := after.fields
	name, values := fields.Text("auth_method"), fields.child("values")
	delete(fields, "auth_method")
	delete(fields, "values")
	if name != "" {
		metadata := Object{"auth_method": name, "credential_descriptor": "package_manifest.v1"}
		if before != nil {
			metadata = fields.child("metadata").with(metadata)
		} else {
			metadata = metadata.with(fields.child("metadata"))
		}
		fields["metadata"] = map[string]any(metadata)
	}
	if before != nil {
		if values != nil {
			s.rotate(after, textValues(values))
		}
		return
	}

	after.material = textValues(values)
	if fields.Text("credential_kind") == "" {
		kind := "opaque"
		if methods := candidateMethods(after); len(methods) > 0 {
			kind = methods[0].kind
		}
		fields["credential_kind"] = kind
	}
	for field, value := range s.derivedFromMaterial(after) {
		if fields[field] == nil {
			fields[field] = value
		}
	}
}

// candidateMethods returns a secret's method or, for an older secret, those that fit its provider and kind.
func candidateMethods(secret *row) []*credentialMethod {
	name, kind := secret.fields.child("metadata").Text("auth_method"), secret.fields.Text("credential_kind")
	return slices.DeleteFunc(methodsOf(secret.fields.Text("provider")), func(m *credentialMethod) bool {
		if name != "" {
			return m.name != name
		}
		return kind != "" && m.kind != kind
	})
}

func (s *Server) derivedFromMaterial(secret *row) Object {
	derived := Object{
		"last_rotated_at":    s.clock.stampAfter(secret.fields.Text("last_rotated_at")),
		"public_fingerprint": fingerprint(secret.material),
	}
	if methods := candidateMethods(secret); len(methods) > 0 && secret.material[methods[0].publicKey] != "" {
		derived["username"] = secret.material[methods[0].publicKey]
	}
	if s.behavior.get().Newer && secret.fields.Text("provider") == "awx" {
		derived["next_rotation_due_at"] = timestamp(s.clock.now().AddDate(0, 0, awxRotationDays))
	}
	return derived
}

// rotate gives an unstored secret new material.
func (s *Server) rotate(secret *row, values map[string]string) {
	secret.material = values
	maps.Copy(secret.fields, s.derivedFromMaterial(secret))
	secret.fields["rotation_state"] = "active"
}

// Rotate replaces a secret's material without checking it, as someone outside Terraform does. It panics on an
// unknown ID.
func (s *Server) Rotate(id string, values map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, before := s.mustFind(id, Secrets)
	after := before.with(nil)
	s.rotate(after, maps.Clone(values))
	s.replace(t, before, after)
}

func (c *call) rotateSecret() *reply {
	body, refusal := c.document()
	if refusal = cmp.Or(refusal, c.checkPreconditionForm()); refusal != nil {
		return refusal
	}
	return c.once(http.StatusOK, body, func() (*row, *reply) {
		before, refusal := c.findCurrent()
		if refusal != nil {
			return nil, refusal
		}
		if checkValue(body["values"], propertyOf(c.table.create, "values")) != nil {
			return nil, invalidRequest("values must be a map of strings")
		}
		values := textValues(body.child("values"))
		if refusal := c.checkRotation(before, values); refusal != nil {
			return nil, refusal
		}
		after := before.with(nil)
		c.server.rotate(after, values)
		return c.save(before, after), nil
	})
}

func (c *call) checkRotation(secret *row, values map[string]string) *reply {
	state, methods := secret.fields.Text("rotation_state"), candidateMethods(secret)
	switch {
	case secret.fields.Text("source_type") == "external_reference":
		return coded(http.StatusBadRequest, "credential_rotation_not_supported")
	case state == "rotating" || state == "disabled" || refuseManaged(secret) != nil:
		return coded(http.StatusBadRequest, "credential_rotation_not_allowed")
	case len(methodsOf(secret.fields.Text("provider"))) == 0:
		return coded(http.StatusBadRequest, "credential_descriptor_unavailable")
	case len(methods) == 0:
		return coded(http.StatusBadRequest, "credential_method_not_found")
	case len(methods) > 1:
		return coded(http.StatusBadRequest, "credential_auth_method_ambiguous")
	}
	return methods[0].check(values, c.behavior.Newer)
}

func textValues(values Object) map[string]string {
	texts := make(map[string]string, len(values))
	for key := range values {
		texts[key] = values.Text(key)
	}
	return texts
}
