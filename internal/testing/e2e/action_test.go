package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/emulator"
)

func TestTheSyncActionWaitsForASyncAfterItsRequest(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.14")
	server := clitest.Server(t)
	w := clitest.NewWorkspace(t, server)
	w.Configure(clitest.Repository("playbooks") + clitest.FromGuide(t, "readiness", "Ask for a sync", "terraform"))
	w.Apply().Succeeds()
	id := server.Objects(emulator.Repositories)[0].Text("id")
	server.Sync(id, "ok")
	server.ResetRequests()
	invoke := append(strings.Fields(clitest.FromGuide(t, "readiness", "Ask for a sync", "shell"))[1:], "-auto-approve")

	afterLooks(server, "/sync", 2, func() { server.Sync(id, "error") })
	w.Run(invoke...).Fails("A sync is scheduled. It may be as much as one sync interval (10m0s) away.", "no sync since the request", `Last seen: repository "playbooks" has status "error"`)

	server.Configure(func(b *emulator.Behavior) { b.SyncsWait = true })
	afterLooks(server, "/sync", 2, func() { server.Sync(id, "ok") })
	w.Run(invoke...).Succeeds("scheduled already", `has status "ok"`)
	if writes := clitest.Writes(server); len(writes) != 2 || writes[1].Status != http.StatusAccepted {
		t.Errorf("want one request for each sync, got %d writes", len(writes))
	}
}

func TestTheSyncActionAsATrigger(t *testing.T) {
	t.Parallel()
	clitest.NeedsTerraform(t, "1.14")
	server := clitest.Server(t)
	server.Configure(func(b *emulator.Behavior) { b.EagerSyncs = true })
	repositories, _ := insertObserved(server)
	config := ""
	for label, arguments := range map[string]string{
		"asks":  fmt.Sprintf("repository_id = %q", repositories["bad"]),
		"slow":  fmt.Sprintf("repository_id = %q\nwait = true\ntimeout = \"3s\"", repositories["good"]),
		"stray": fmt.Sprintf("repository_id = %q", unknownUUID),
	} {
		config += fmt.Sprintf(`
			action "serviceradar_ansible_repository_sync" %[1]q {
				config {
					%[2]s
				}
			}
			resource "terraform_data" %[1]q {
				lifecycle {
					action_trigger {
						events  = [after_create]
						actions = [action.serviceradar_ansible_repository_sync.%[1]s]
					}
				}
			}`, label, arguments)
	}
	w := clitest.NewWorkspace(t, server)
	w.Configure(config + "\n")
	w.Apply().Fails("(timeout 3s). Last seen: no sync since the request", "no repository with the ID "+unknownUUID).Withoutf("repository %q", "bad")
	server.RunJobs()
	asked, _ := server.Object(emulator.Repositories, repositories["bad"])
	clitest.Has(t, asked, emulator.Object{"last_sync_status": "ok"})
}
