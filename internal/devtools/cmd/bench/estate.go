package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/family"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

// estateSize counts http checks, and the teams that they are spread over. Each team has a route and a channel.
type estateSize struct{ checks, routes int }

func (s estateSize) String() string {
	return fmt.Sprintf("%d checks and %d routes", s.checks, s.routes)
}

// onEstates builds each estate of a list on a bench of its own, and measures it.
func (m method) onEstates(sizes string, measure func(bench, estateSize) error) error {
	for _, written := range strings.Fields(strings.ReplaceAll(sizes, ",", " ")) {
		var size estateSize
		if _, err := fmt.Sscanf(written, "%d/%d", &size.checks, &size.routes); err != nil || min(size.checks, size.routes) < 1 {
			return fmt.Errorf("bad estate %q: give CHECKS/ROUTES", written)
		}
		err := m.onNewBench(func(b bench) error {
			if err := b.buildEstate(size); err != nil {
				return err
			}
			return measure(b, size)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// teamChecks are spread evenly over the teams. With a shift, each belongs to a later one.
func teamChecks(size estateSize, shift int) string {
	return fmt.Sprintf(`
resource "serviceradar_declarative_check" "shop" {
  count        = %d
  slug         = "shop-${count.index}"
  name         = "Check of shop-${count.index}"
  alert_labels = { team = "team-${(count.index + %d) %% %d}" }
  http         = { url = "https://shop-${count.index}.example.com/healthz", agent_id = "edge-1", expected_json = { "$.status" = "ok" } }
}
`, size.checks, shift, size.routes)
}

// buildEstate applies the routes and the first check. It copies that check on the server and in state, since applying
// thousands of creates takes Terraform many minutes.
func (b bench) buildEstate(size estateSize) error {
	b.addTeamChannels(size.routes)
	err := errors.Join(
		b.writeFiles(clitest.RequiredProviders, ""),
		b.writeFile("routes.tf", teamRoutes(size.routes, "if_unacknowledged")),
		b.writeFile("checks.tf", teamChecks(estateSize{checks: 1, routes: 1}, 0)),
	)
	if err != nil {
		return err
	}
	if _, err := b.run(clitest.CLI(), nil, "apply", "-auto-approve"); err != nil {
		return err
	}
	return errors.Join(b.copyFirstCheck(size), b.writeFile("checks.tf", teamChecks(size, 0)))
}

func (b bench) copyFirstCheck(size estateSize) error {
	text, err := os.ReadFile(filepath.Join(b.folder, "terraform.tfstate"))
	if err != nil {
		return err
	}
	var state struct {
		Resources []struct{ Instances []json.RawMessage }
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return err
	}
	first := string(state.Resources[0].Instances[0]) // state is sorted by type
	instances := []string{first}
	check := b.server.Objects(emulator.Checks)[0]
	rules := b.server.Objects(emulator.AlertRules)
	for i := 1; i < size.checks; i++ {
		renames := []string{
			"shop-0", fmt.Sprint("shop-", i), "team-0", fmt.Sprint("team-", i%size.routes),
			`"index_key": 0`, fmt.Sprint(`"index_key": `, i), check.Text("id"), uuid.NewString(),
		}
		for _, rule := range rules {
			renames = append(renames, rule.Text("id"), uuid.NewString())
		}
		rename := strings.NewReplacer(renames...)
		err := b.insertCopy(emulator.Checks, check, rename)
		for _, rule := range rules {
			err = errors.Join(err, b.insertCopy(emulator.AlertRules, rule, rename))
		}
		if err != nil {
			return err
		}
		instances = append(instances, rename.Replace(first))
	}
	return b.writeFile("terraform.tfstate", strings.Replace(string(text), first, strings.Join(instances, ","), 1))
}

func (b bench) insertCopy(collection emulator.Collection, original emulator.Object, rename *strings.Replacer) error {
	var copied emulator.Object
	if err := json.Unmarshal([]byte(rename.Replace(family.Document(original))), &copied); err != nil {
		return err
	}
	b.server.Insert(collection, copied)
	return nil
}
