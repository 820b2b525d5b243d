package codec

import (
	"encoding/json"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/monitoring/paging"
)

// Alert reads an alert of the server. Its Labels are empty, since nothing tells them from the rest of its metadata.
func Alert(values family.Record) paging.Alert {
	fields := monitoring.Object{}
	for i := range families.Alert.Attributes {
		a := &families.Alert.Attributes[i]
		var value monitoring.JSON
		if family.Known(values[a.Name]) && json.Unmarshal(a.Encode(values[a.Name]), &value) == nil {
			fields[a.Name] = value
		}
	}
	return paging.Alert{Fields: fields}
}
