package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/datasources"
	"github.com/serviceradar/terraform-provider-serviceradar/gen/families"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/catalog"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/records"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/remote"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/spelling"
)

// listed is a kind of object that only a list gives, and that no resource manages.
type listed struct {
	name, plural, noun string
	schema             func(context.Context) schema.Schema
	rows               func(context.Context, *remote.Store) ([]family.Record, error)
	permission         string
}

var channels = listed{
	name: "notification_channel", plural: "notification_channels", noun: "notification channel",
	schema: datasources.NotificationChannelDataSourceSchema, permission: families.ListNotificationChannelsPermission,
	rows: func(ctx context.Context, store *remote.Store) (rows []family.Record, _ error) {
		all, err := catalog.Channels(ctx, store)
		for _, channel := range all {
			rows = append(rows, records.Merged(families.NotificationChannelAttributesRecord(channel.Attributes), family.Record{family.ID: types.StringValue(channel.Id)}))
		}
		return rows, err
	},
}

var escalationPolicies = listed{
	name: "escalation_policy", plural: "escalation_policies", noun: "escalation policy",
	schema: datasources.EscalationPolicyDataSourceSchema, permission: families.ListEscalationPoliciesPermission,
	rows: func(ctx context.Context, store *remote.Store) (rows []family.Record, _ error) {
		all, err := catalog.Policies(ctx, store)
		for _, policy := range all {
			rows = append(rows, records.Merged(families.EscalationPolicyAttributesRecord(policy.Attributes), family.Record{family.ID: types.StringValue(policy.Id)}))
		}
		return rows, err
	},
}

func (l listed) pluralSource() dataSource {
	return dataSource{
		name: l.plural,
		schema: func(ctx context.Context) schema.Schema {
			item := l.schema(ctx).Attributes
			item[family.ID] = schema.StringAttribute{Computed: true, MarkdownDescription: "Its UUID."}
			return schema.Schema{
				MarkdownDescription: fmt.Sprintf("Lists every %s. An account without `%s` sees none.%s", l.noun, l.permission, families.NotificationRoute.Caveats()),
				Attributes:          map[string]schema.Attribute{items: itemsOf("The objects, ordered by `name`.", item)},
			}
		},
		read: func(ctx context.Context, r *run, _ family.Record) (results, error) {
			rows, err := l.rows(ctx, r.store)
			slices.SortFunc(rows, func(x, y family.Record) int { return cmp.Compare(x.Text(family.Name), y.Text(family.Name)) })
			return results{lists: map[string][]family.Record{items: rows}}, err
		},
	}
}

func (l listed) singleSource() dataSource {
	like := families.NotificationRoute // which is found by the same two arguments
	return dataSource{
		name: l.name,
		schema: func(ctx context.Context) schema.Schema {
			s := l.schema(ctx)
			s.MarkdownDescription = "Finds one " + l.noun + ", by `id` or by `name`." + families.NotificationRoute.Caveats()
			s.Attributes[family.ID] = schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "Its UUID.", Validators: []validator.String{family.Limits{Format: family.FormatUUID}}}
			s.Attributes[family.Name] = schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "Its name. Letter case counts."}
			return s
		},
		validate: needsIDOr(family.Name, like, l.noun),
		read: func(ctx context.Context, r *run, config family.Record) (results, error) {
			wanted := like.Sendable(config, []string{family.ID, family.Name})
			rows, err := l.rows(ctx, r.store)
			var names []string
			for _, row := range rows {
				if names = append(names, row.Text(family.Name)); like.Matches(row, wanted) {
					return results{values: row}, nil
				}
			}
			hint := fmt.Sprintf("It shows none at all, as it does to an account without %s", l.permission)
			asked := cmp.Or(wanted.Text(family.Name), wanted.Text(family.ID))
			if len(names) > 0 {
				hint = fmt.Sprintf("The nearest name is %q", spelling.Nearest(asked, names, 1)[0])
			}
			return results{}, cmp.Or(err, fmt.Errorf("the server has no %s %q. %s", l.noun, asked, hint))
		},
	}
}
