// Package datasources holds the data sources: those that any generated family gets, and the few that wait or query.
package datasources

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
)

// All returns the constructor of every data source. Each takes the run's *remote.Store as its provider data.
func All() []func() datasource.DataSource {
	sources := []dataSource{connectionSource(), querySource(), syncSource(), readinessSource(), checkStatusSource()}
	for _, f := range slices.Concat(families.All, families.ReadOnly) {
		sources = append(sources, sourcesOf(f)...)
	}
	var constructors []func() datasource.DataSource
	for _, source := range sources {
		constructors = append(constructors, func() datasource.DataSource { return new(source) })
	}
	return constructors
}

func sourcesOf(f *family.Family) []dataSource {
	switch {
	case f == families.PluginPackage:
		return []dataSource{packageSource(), packagesSource()}
	case f == families.PermissionSection:
		return []dataSource{permissionsSource()}
	case f.ReadOnly && len(f.FindBy) == 0:
		return []dataSource{readOnlyPluralSource(f, orderBy(f.Key))}
	case f.ReadOnly:
		return []dataSource{readOnlySingleSource(f), readOnlyPluralSource(f, orderBy(f.FindBy[0]))}
	case f.List == nil:
		return []dataSource{singletonSource(f)}
	}
	return []dataSource{singleSource(f), pluralSource(f)}
}
