package emulator

import (
	"net/http"

	"github.com/serviceradar/terraform-provider-serviceradar/gen/api"
)

// operations maps the contract's operations to calls, and stops compiling when the contract gains one. The bound
// parameters go unused because a call reads them by the contract that it was given at run time.
type operations struct{}

var _ api.ServerInterface = operations{}

func (operations) ListAgents(w http.ResponseWriter, r *http.Request, _ api.ListAgentsParams) {
	perform(w, r, (*call).listAgents)
}

func (operations) ListAnsibleControllers(w http.ResponseWriter, r *http.Request, _ api.ListAnsibleControllersParams) {
	perform(w, r, (*call).list)
}

func (operations) CreateAnsibleController(w http.ResponseWriter, r *http.Request, _ api.CreateAnsibleControllerParams) {
	perform(w, r, (*call).create)
}

func (operations) DeleteAnsibleController(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DeleteAnsibleControllerParams) {
	perform(w, r, (*call).delete)
}

func (operations) GetAnsibleController(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateAnsibleController(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.UpdateAnsibleControllerParams) {
	perform(w, r, (*call).update)
}

func (operations) DisableAnsibleController(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DisableAnsibleControllerParams) {
	perform(w, r, (*call).disable)
}

func (operations) EnableAnsibleController(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.EnableAnsibleControllerParams) {
	perform(w, r, (*call).enable)
}

func (operations) GetAnsibleControllerReadiness(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).readControllerReadiness)
}

func (operations) ListAnsibleRepositories(w http.ResponseWriter, r *http.Request, _ api.ListAnsibleRepositoriesParams) {
	perform(w, r, (*call).listRepositories)
}

func (operations) CreateAnsibleRepository(w http.ResponseWriter, r *http.Request, _ api.CreateAnsibleRepositoryParams) {
	perform(w, r, (*call).create)
}

func (operations) DeleteAnsibleRepository(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DeleteAnsibleRepositoryParams) {
	perform(w, r, (*call).delete)
}

func (operations) GetAnsibleRepository(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateAnsibleRepository(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.UpdateAnsibleRepositoryParams) {
	perform(w, r, (*call).update)
}

func (operations) GetAnsibleRepositorySync(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).readSync)
}

func (operations) SyncAnsibleRepository(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).askForSync)
}

func (operations) ListCredentialRules(w http.ResponseWriter, r *http.Request, _ api.ListCredentialRulesParams) {
	perform(w, r, (*call).list)
}

func (operations) CreateCredentialRule(w http.ResponseWriter, r *http.Request, _ api.CreateCredentialRuleParams) {
	perform(w, r, (*call).create)
}

func (operations) DeleteCredentialRule(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DeleteCredentialRuleParams) {
	perform(w, r, (*call).delete)
}

func (operations) GetCredentialRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateCredentialRule(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.UpdateCredentialRuleParams) {
	perform(w, r, (*call).update)
}

func (operations) DisableCredentialRule(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DisableCredentialRuleParams) {
	perform(w, r, (*call).disable)
}

func (operations) EnableCredentialRule(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.EnableCredentialRuleParams) {
	perform(w, r, (*call).enable)
}

func (operations) ListCredentialSecrets(w http.ResponseWriter, r *http.Request, _ api.ListCredentialSecretsParams) {
	perform(w, r, (*call).list)
}

func (operations) CreateCredentialSecret(w http.ResponseWriter, r *http.Request, _ api.CreateCredentialSecretParams) {
	perform(w, r, (*call).create)
}

func (operations) DeleteCredentialSecret(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.DeleteCredentialSecretParams) {
	perform(w, r, (*call).delete)
}

func (operations) GetCredentialSecret(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateCredentialSecret(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.UpdateCredentialSecretParams) {
	perform(w, r, (*call).update)
}

func (operations) RotateCredentialSecret(w http.ResponseWriter, r *http.Request, _ api.ID, _ api.RotateCredentialSecretParams) {
	perform(w, r, (*call).rotateSecret)
}

func (operations) ListPluginAssignments(w http.ResponseWriter, r *http.Request, _ api.ListPluginAssignmentsParams) {
	perform(w, r, (*call).list)
}

func (operations) CreatePluginAssignment(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).create)
}

func (operations) DeletePluginAssignment(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).delete)
}

func (operations) GetPluginAssignment(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdatePluginAssignment(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).update)
}

func (operations) ListPluginPackages(w http.ResponseWriter, r *http.Request, _ api.ListPluginPackagesParams) {
	perform(w, r, (*call).listPackages)
}

func (operations) GetPluginPackage(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) ListRoleProfiles(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).list)
}

func (operations) CreateRoleProfile(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).create)
}

func (operations) ListPermissions(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).listPermissions)
}

func (operations) DeleteRoleProfile(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).deleteRoleProfile)
}

func (operations) GetRoleProfile(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateRoleProfile(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).update)
}

func (operations) GetPublishedDocument(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).readPublishedDocument)
}

func (operations) GetQueryCatalog(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).readQueryCatalog)
}

func (operations) ListEventRules(w http.ResponseWriter, r *http.Request, _ api.ListEventRulesParams) {
	perform(w, r, (*call).listResources)
}

func (operations) CreateEventRule(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).create)
}

func (operations) DeleteEventRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).deleteResource)
}

func (operations) GetEventRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateEventRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).update)
}

func (operations) ListAlertRules(w http.ResponseWriter, r *http.Request, _ api.ListAlertRulesParams) {
	perform(w, r, (*call).listResources)
}

func (operations) CreateAlertRule(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).create)
}

func (operations) DeleteAlertRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).deleteResource)
}

func (operations) GetAlertRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).read)
}

func (operations) UpdateAlertRule(w http.ResponseWriter, r *http.Request, _ api.ID) {
	perform(w, r, (*call).update)
}

func (operations) GetReadiness(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).readReadiness)
}

func (operations) CreateAccessToken(w http.ResponseWriter, r *http.Request) {
	perform(w, r, (*call).exchangeClientCredentials)
}
