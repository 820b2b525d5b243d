import {
  to = serviceradar_plugin_assignment.status_page
  id = "name:edge-1" # or the UUID
}
